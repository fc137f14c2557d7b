-- Applies to the entry a clear that came at ARGV[1]. That frees memory, and shows the clear to nodes that do not read
-- markers. Replies with the time.
local clearedAt = tonumber(ARGV[1])

local begun = entry.dated and entry.storedAt or entry.storedAt - CHANGE_MEMORY
local endsValue = entry.kind ~= NO_VALUE and begun <= clearedAt
local endsLoad = entry.lease == HELD and entry.leaseGen <= clearedAt and not hasChangedSinceGrant()
if endsLoad then
  entry.gen = math.max(entry.leaseGen + 1, clearedAt)
end
if endsValue then
  entry.kind = NO_VALUE
end
if endsValue or endsLoad then
  saveEvenIfFull(endsValue and '' or nil)
end
return {now}
