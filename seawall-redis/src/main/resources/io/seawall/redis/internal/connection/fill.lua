-- Ends a load with the value from ARGV[3] on, whose id is the lease token. Replies with the time and the header.
local token = ARGV[3]

if not isHeldBy(token) then
  return {now, header()}
end

local payload, replaced
if entry.kind == NO_VALUE or entry.valueGen <= entry.leaseGen then
  replaced = hasCurrentValue()
  payload = takeValue(entry.leaseGen, 3)
end
entry.failures = 0
-- A value loaded during a change still answers those who asked before the change, so they get time to fetch it.
local awaited = endLease(FREE, entry.leaseGen == entry.gen and 0 or TERM)
save(payload)

if replaced then
  announce(CHANGED)
elseif awaited then
  announce(LEASE_ENDED)
end
return {now, header()}
