-- Looks for the probe ARGV[1] in the filter KEYS[1]. Replies with the time and, if there is a filter that was built on the
-- server ARGV[2], with when its build began and whether it lacks the key.
local blocks, begunAt, server = fieldsOf(KEYS[1], FILTER, FILTER_SIZE)
if server ~= ARGV[2] then
  return {now}
end

local _, lacks = probeFilter(KEYS[1], blocks, ARGV[1])
return {now, begunAt, lacks and 1 or 0}
