-- Starts the log KEYS[1] of the keys that change during the build ARGV[1]. Replies with the time.
local LONGEST_BUILD = 3600 * 1000000

redis.call('SET', KEYS[1], struct.pack(LOG, 1, ARGV[1], now, 0), 'PX', millis(LONGEST_BUILD))
return {now}
