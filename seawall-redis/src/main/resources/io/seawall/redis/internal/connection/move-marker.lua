-- Records a change to a group in the slot ARGV[2] of the table, and in its marker KEYS[2] if it has one. Publishes ARGV[3]
-- on the channels from ARGV[4] on. Replies with the time, and whether it made the table.
local madeAt, made = openTable()
local at = recordChange(tonumber(ARGV[2]), madeAt)

local before, knownFrom, lasts = fieldsOf(KEYS[2], MARKER, MARKER_SIZE)
if before then
  redis.call('SETRANGE', KEYS[2], 0, struct.pack(MARKER, 1, math.max(at, before), knownFrom, lasts))
end
for i = 4, #ARGV do
  redis.pcall('PUBLISH', ARGV[i], ARGV[3])
end
return {now, made and 1 or 0}
