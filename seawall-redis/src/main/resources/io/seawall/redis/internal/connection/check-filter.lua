-- Looks for the probe ARGV[1] in the filter KEYS[1]. Replies with the time; if there is a filter, also with when its build
-- began; and if it was built on the server ARGV[2], also with whether it lacks the key.
local blocks, begunAt, server = fieldsOf(KEYS[1], FILTER, FILTER_SIZE)
if server ~= ARGV[2] then
  return {now, begunAt}
end

local _, lacks = probeFilter(KEYS[1], blocks, ARGV[1])
return {now, begunAt, lacks and 1 or 0}
