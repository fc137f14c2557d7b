-- Invalidates, and stores the value ARGV[6] as the current one. Replies as invalidate.lua does.
local settle, remember, deadline = tonumber(ARGV[3]), ARGV[4] == '1', tonumber(ARGV[5])

recordChange(settle)
local made
-- Past its deadline the writer has given up, and a later write may have landed first.
if now > deadline or not trySave(takeValue(entry.gen, now, ARGV[6])) then
  entry = parse(saved)
  recordChange(settle)
  made = saveChange(remember)
end
announce(CHANGED)
return {now, made and 1 or 0}
