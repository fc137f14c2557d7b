-- Ends a load with the value ARGV[3], whose id is the lease token. If there is an upload KEYS[2], the value's bytes are
-- there. Replies with the entry.
local token, upload = string.sub(ARGV[3], 1, 8), KEYS[2]

if not isHeldBy(token) then
  return reply()
end

local changed, value, replaced = hasChangedSinceGrant()
if entry.kind == NO_VALUE or entry.valueGen <= entry.leaseGen then
  replaced = hasCurrentValue()
  value = takeValue(changed and entry.leaseGen or entry.gen, math.min(entry.leaseGen, now), ARGV[3])
end
if upload then
  -- An ACL user may lack RENAME, and then Redis copies the bytes.
  if value and redis.pcall('RENAME', upload, key).err then
    redis.call('SET', key, redis.call('GET', upload) or '')
  end
  redis.call('UNLINK', upload)
  value = nil
end
entry.failures = 0
-- A value loaded during a change still answers those who asked before the change, so they get time to fetch it.
local awaited = endLease(FREE, changed and TERM or 0)
save(value)

if replaced then
  announce(CHANGED)
elseif awaited then
  announce(LEASE_ENDED)
end
return reply()
