-- Writes its keys and deletes them again, so that a connection that tracks them gets a push for each. Replies with the time.
local time = redis.call('TIME')
-- A full Redis refuses only a script's first write, and never a PERSIST.
redis.call('PERSIST', KEYS[1])
for _, key in ipairs(KEYS) do
  redis.call('SET', key, '')
  redis.call('DEL', key)
end
return {time[1] * 1000000 + time[2]}
