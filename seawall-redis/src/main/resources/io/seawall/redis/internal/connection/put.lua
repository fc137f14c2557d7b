-- Invalidates, and stores the value from ARGV[6] on as the current one. Replies as invalidate.lua does.
local settle, remember, deadline = tonumber(ARGV[3]), ARGV[4] == '1', tonumber(ARGV[5])

recordChange(settle)
local invalidated, made = header()
-- Past its deadline the writer has given up, and a later write may have landed first.
if now > deadline or not trySave(takeValue(entry.gen, now, 6)) then
  entry = parse(invalidated)
  made = saveChange(remember)
end
announce(CHANGED)
return {now, made and 1 or 0}
