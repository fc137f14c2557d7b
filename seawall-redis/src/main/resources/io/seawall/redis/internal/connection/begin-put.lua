-- Begins the put of a value that comes in parts: invalidates, and gives the lease to the token ARGV[5]. The rest is like
-- a load, so any later change ends the value. Replies with the time.
local settle, deadline, token = tonumber(ARGV[3]), tonumber(ARGV[4]), ARGV[5]

recordChange(settle)
-- Past its deadline the writer has given up, and a later write may have landed first.
if now <= deadline then
  grantLease(token)
end
-- Otherwise each reader that waits would fetch the old value again and again.
entry.kind = NO_VALUE
saveEvenIfFull('')
announce(CHANGED)
return {now}
