-- Makes the markers from KEYS[2] on last for the span ARGV[2] at least. One that is missing is made from its slot in the
-- table, which are ARGV[3] and on; with a span of zero it is not stored.
-- Replies with the time, whether it made the table, and the markers.
local madeAt, made = openTable()
local life = tonumber(ARGV[2])

local reply = {now, made and 1 or 0}
for i = 2, #KEYS do
  local at, knownFrom, lasts = fieldsOf(KEYS[i], MARKER, MARKER_SIZE)
  if not at then
    at, knownFrom, lasts = changedAt(tonumber(ARGV[i + 1])), madeAt, 0
  end
  reply[i + 1] = struct.pack(MARKER, 1, at, knownFrom, math.max(lasts, now + life))
  if life > 0 and lasts < now + life then
    -- A full Redis may refuse this. The next reader then asks the table again.
    redis.pcall('SET', KEYS[i], reply[i + 1], 'PX', millis(life))
  end
end
return reply
