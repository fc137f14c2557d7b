-- Changes a section of the board, the hash KEYS[1]; RedisBoard.java describes it. Replies with the time and an outcome.
-- ARGV: the channel; the notice, if one is to be sent; what the first post must be now ('' anything, '-' absent, or
-- '=' and its content); then a field, a content and a life for each post. Times and spans are microseconds.
local key, channel, notice, expected = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
local PRUNE_EVERY = 30 * 1000000

local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]

local function digits(number)
  return string.format('%.0f', number)
end

-- Returns when a live post was first made, and its content.
local function live(stored)
  local since, ends, at = string.match(stored or '', '^(%d+):(%d+):()')
  if since and tonumber(ends) > now then
    return since, string.sub(stored, at)
  end
end

local function prune()
  local all, dead = redis.call('HGETALL', key), {}
  for i = 1, #all, 2 do
    if string.sub(all[i], 1, 1) == ':' and not live(all[i + 1]) then
      dead[#dead + 1] = all[i]
    end
  end
  for i = 1, #dead, 1000 do
    redis.call('HDEL', key, unpack(dead, i, math.min(i + 999, #dead)))
  end
end

local OWN_FIELDS = 3
local fields = {'version', 'lasts', 'pruned'}
for i = 4, #ARGV, 3 do
  fields[#fields + 1] = ARGV[i]
end
local stored = redis.call('HMGET', key, unpack(fields))
local version, lasted, pruned = tonumber(stored[1]) or 0, tonumber(stored[2]) or 0, tonumber(stored[3]) or now

if expected ~= '' then
  local _, content = live(stored[OWN_FIELDS + 1])
  if expected ~= (content and '=' .. content or '-') then
    return {now, 'different'}
  end
end

-- The version follows the clock, so that a section that was lost does not come back with an old one.
local writes, removals, added, lasts = {'version', digits(math.max(version + 1, now))}, {}, 0, now + PRUNE_EVERY
for n = OWN_FIELDS + 1, #fields do
  local at = 4 + 3 * (n - OWN_FIELDS - 1)
  local since, life = live(stored[n]), tonumber(ARGV[at + 2])
  if life > 0 then
    writes[#writes + 1] = fields[n]
    writes[#writes + 1] = (since or digits(now)) .. ':' .. digits(now + life) .. ':' .. ARGV[at + 1]
    added, lasts = added + (since and 0 or 1), math.max(lasts, now + life)
  else
    removals[#removals + 1] = fields[n]
    added = added - (since and 1 or 0)
  end
end

local function isFull()
  return added > 0 and redis.call('HLEN', key) - OWN_FIELDS + added > MAX_POSTS
end

local full = isFull()
if full or now - pruned >= PRUNE_EVERY then
  prune()
  pruned = now
  if full and isFull() then
    return {now, 'full'}
  end
end

-- The key is given more time than it needs, so that few posts have to extend it.
local extend = lasts > lasted
lasts = extend and lasts + PRUNE_EVERY or lasted
redis.call('HSET', key, 'lasts', digits(lasts), 'pruned', digits(pruned), unpack(writes))
if #removals > 0 then
  redis.call('HDEL', key, unpack(removals))
end
if extend and lasts - now >= FOREVER then
  redis.call('PERSIST', key)
elseif extend then
  redis.call('PEXPIRE', key, digits((lasts - now) / 1000))
end
if notice ~= '' then
  redis.pcall('PUBLISH', channel, notice)
end
return {now, 'posted'}
