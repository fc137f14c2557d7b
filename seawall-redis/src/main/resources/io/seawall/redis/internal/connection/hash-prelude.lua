-- Comes before the scripts on a hash.

-- Returns the values of the fields, or an error reply. A key of another type is deleted, and so reads as empty.
local function readFields(key, fields)
  local values = redis.pcall('HMGET', key, unpack(fields))
  if values.err and string.find(values.err, 'WRONGTYPE') then
    redis.call('DEL', key)
    return {}
  end
  return values
end
