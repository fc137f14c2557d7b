-- Ends a load with the value from ARGV[3] on, whose id is the lease token. Replies with the entry.
local token = ARGV[3]

if not isHeldBy(token) then
  return reply()
end

local changed, payload, replaced = hasChangedSinceGrant()
if entry.kind == NO_VALUE or entry.valueGen <= entry.leaseGen then
  replaced = hasCurrentValue()
  payload = takeValue(changed and entry.leaseGen or entry.gen, math.min(entry.leaseGen, now), 3)
end
entry.failures = 0
-- A value loaded during a change still answers those who asked before the change, so they get time to fetch it.
local awaited = endLease(FREE, changed and TERM or 0)
save(payload)

if replaced then
  announce(CHANGED)
elseif awaited then
  announce(LEASE_ENDED)
end
return reply()
