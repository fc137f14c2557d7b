-- Invalidates, and stores the value from ARGV[5] on as the current one. Replies with the time.
local settle, deadline = tonumber(ARGV[3]), tonumber(ARGV[4])

recordChange(settle)
local invalidated = header()
-- Past its deadline the writer has given up, and a later write may have landed first.
if now > deadline or not trySave(takeValue(entry.gen, 5)) then
  entry = parse(invalidated)
  saveEvenIfFull()
end
announce(CHANGED)
return {now}
