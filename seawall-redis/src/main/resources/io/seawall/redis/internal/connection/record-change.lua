-- Records a change to a key in the slot ARGV[2] of the table. Adds the key, whose probe is ARGV[3], to the filter KEYS[2]
-- and to the log KEYS[3] of a build, where those exist. Replies with the time, and whether it made the table.
local filter, log, probe = KEYS[2], KEYS[3], ARGV[3]
local MAX_LOGGED, LOOK_BACK = 10000, 64

-- A few keys that change all the time must not fill the log.
local function wasJustLogged(count)
  local from = math.max(0, count - LOOK_BACK)
  return string.find(read(log, LOG_SIZE + from * PROBE_SIZE, LOOK_BACK * PROBE_SIZE), probe, 1, true)
end

local madeAt, made = openTable()
recordChange(tonumber(ARGV[2]), madeAt)

local blocks = fieldsOf(filter, FILTER, FILTER_SIZE)
if blocks then
  addToFilter(filter, blocks, probe)
end

local token, begunAt, count = fieldsOf(log, LOG, LOG_SIZE)
if token and not wasJustLogged(count) then
  if count < MAX_LOGGED then
    redis.call('SETRANGE', log, LOG_SIZE + count * PROBE_SIZE, probe)
    redis.call('SETRANGE', log, 0, struct.pack(LOG, 1, token, begunAt, count + 1))
  else
    redis.call('UNLINK', log)
  end
end
return {now, made and 1 or 0}
