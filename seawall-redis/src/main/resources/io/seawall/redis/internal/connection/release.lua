-- Ends the token's lease without a value. Replies with the time.
local token, reason = ARGV[3], ARGV[4]

if not isHeldBy(token) then
  return {now}
end

local awaited, payload, dropped
if reason == 'UNUSED' or hasChangedSinceGrant() then
  awaited = endLease(FREE, 0)
elseif reason == 'FAILED' then
  awaited = endLease(BACKOFF, math.min(FIRST_BACKOFF * 2 ^ entry.failures, LONGEST_PAUSE))
  entry.failures = math.min(entry.failures + 1, 255)
else
  awaited = endLease(WAIVED, LONGEST_PAUSE)
  dropped = hasCurrentValue()
  entry.kind, entry.failures, payload = NO_VALUE, 0, ''
end
saveEvenIfFull(payload)

if dropped then
  announce(CHANGED)
elseif awaited then
  announce(LEASE_ENDED)
end
return {now}
