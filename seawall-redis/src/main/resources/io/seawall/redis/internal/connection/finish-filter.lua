-- Replaces the filter KEYS[1] by the blocks ARGV[4] and the keys in the log KEYS[2] of the build ARGV[1]. It lives for the
-- span ARGV[2], and holds on the server ARGV[3]. Replies with the time, and whether the log was whole.
local filter, log, bits = KEYS[1], KEYS[2], ARGV[4]

local token, begunAt, count = fieldsOf(log, LOG, LOG_SIZE)
if token ~= ARGV[1] then
  return {now, 0}
end

local blocks, logged = #bits / BLOCK_SIZE, read(log, 0, LOG_SIZE + count * PROBE_SIZE)
redis.call('SET', filter, struct.pack(FILTER, 1, blocks, begunAt, ARGV[3]) .. bits, 'PX', millis(tonumber(ARGV[2])))
for at = LOG_SIZE + 1, #logged, PROBE_SIZE do
  addToFilter(filter, blocks, string.sub(logged, at, at + PROBE_SIZE - 1))
end
redis.call('UNLINK', log)
return {now, 1}
