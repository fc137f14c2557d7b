-- Records a change to a group in the slot ARGV[2] of the table, and in its marker KEYS[2] if it has one. Publishes ARGV[4]
-- on the channel ARGV[3], unless it is empty. Replies with the time, and whether it made the table.
local madeAt, made = openTable()
local at = recordChange(tonumber(ARGV[2]), madeAt)

local before, knownFrom, lasts = fieldsOf(KEYS[2], MARKER, MARKER_SIZE)
if before then
  redis.call('SETRANGE', KEYS[2], 0, struct.pack(MARKER, 1, math.max(at, before), knownFrom, lasts))
end
if ARGV[4] ~= '' then
  redis.pcall('PUBLISH', ARGV[3], ARGV[4])
end
return {now, made and 1 or 0}
