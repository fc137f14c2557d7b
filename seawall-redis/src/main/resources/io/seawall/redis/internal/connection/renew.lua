-- Extends the token's lease. Replies with the time and whether the token still had it.
local token = ARGV[1]

if not isHeldBy(token) then
  return {now, 0}
end

entry.leaseUntil = now + TERM
saveEvenIfFull()
return {now, 1}
