-- Changes a section of the board, the hash KEYS[1]; RedisBoard.java describes it. Replies with the time and an outcome.
-- ARGV: the channel; the notice, if one is to be sent; a condition on the first post ('' for none, 'absent', or that its
-- 'content' or all that is 'stored' be as expected); what is expected; then a field, a content and a life for each post.
-- Times and spans are microseconds.
local key, channel, notice, condition, expected = KEYS[1], ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local FIRST_POST = 5
local PRUNE_EVERY = 30 * 1000000

local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]

local function digits(number)
  return string.format('%.0f', number)
end

-- Returns nil for anything that this script cannot have written.
local function timeIn(text)
  local number = string.match(text or '', '^%d+$') and tonumber(text)
  return number and number < now + 2 * FOREVER and number < 2 ^ 53 and number or nil
end

-- Returns when a live post was first made, when it ends, and its content.
local function live(stored)
  local since, ends, at = string.match(stored or '', '^(%d+):(%d+):()')
  since, ends = timeIn(since), timeIn(ends)
  if since and ends and ends > now then
    return since, ends, string.sub(stored, at)
  end
end

local function isForGood(ends)
  return ends - now > FOREVER / 2
end

-- Removes the dead posts, and returns when the last live one ends.
local function prune()
  local all, dead, last = redis.call('HGETALL', key), {}, now
  for i = 1, #all, 2 do
    if string.sub(all[i], 1, 1) == ':' then
      local _, ends = live(all[i + 1])
      if ends then
        last = math.max(last, ends)
      else
        dead[#dead + 1] = all[i]
      end
    end
  end
  for i = 1, #dead, 1000 do
    redis.call('HDEL', key, unpack(dead, i, math.min(i + 999, #dead)))
  end
  return last
end

local OWN_FIELDS = 3
local fields = {'version', 'lasts', 'pruned'}
for i = FIRST_POST, #ARGV, 3 do
  fields[#fields + 1] = ARGV[i]
end
local stored = redis.pcall('HMGET', key, unpack(fields))
if stored.err then
  if not string.find(stored.err, 'WRONGTYPE') then
    return stored
  end
  redis.call('DEL', key)
  stored = {}
end
local version, lasted, pruned = timeIn(stored[1]) or 0, timeIn(stored[2]), timeIn(stored[3]) or now

local first = stored[OWN_FIELDS + 1]
local _, _, content = live(first)
if (condition == 'absent' and content)
    or (condition == 'content' and content ~= expected)
    or (condition == 'stored' and first ~= expected) then
  return {now, 'different'}
end

-- The version follows the clock, so that a section that was lost does not come back with an old one.
local writes, removals, added, lasts = {'version', digits(math.max(version + 1, now))}, {}, 0, now + PRUNE_EVERY
for n = OWN_FIELDS + 1, #fields do
  local at = FIRST_POST + 3 * (n - OWN_FIELDS - 1)
  local life, since, ended = tonumber(ARGV[at + 2]), live(stored[n])
  if life > 0 then
    writes[#writes + 1] = fields[n]
    writes[#writes + 1] = digits(since or now) .. ':' .. digits(now + life) .. ':' .. ARGV[at + 1]
    added, lasts = added + (since and 0 or 1), math.max(lasts, now + life)
  else
    removals[#removals + 1] = fields[n]
    added = added - (since and 1 or 0)
  end
  if since and isForGood(ended) and not isForGood(now + life) then
    -- This may have been the post that kept the key from expiring.
    lasted = nil
  end
end

-- Hot keys that fill the board must not lock out the one conditional post, the fleet's settings.
local function isFull()
  return condition == '' and added > 0 and redis.call('HLEN', key) - OWN_FIELDS + added > MAX_ITEMS
end

local full = isFull()
if full or now - pruned >= PRUNE_EVERY then
  prune()
  pruned = now
  if full and isFull() then
    return {now, 'full'}
  end
end

redis.call('HSET', key, 'pruned', digits(pruned), unpack(writes))
if #removals > 0 then
  redis.call('HDEL', key, unpack(removals))
end
if not lasted or lasts > lasted then
  -- The key is given more time than it needs, so that few posts have to extend it.
  lasts = (lasted and lasts or math.max(lasts, prune())) + PRUNE_EVERY
  redis.call('HSET', key, 'lasts', digits(lasts))
  if isForGood(lasts) then
    redis.call('PERSIST', key)
  else
    redis.call('PEXPIRE', key, digits((lasts - now) / 1000))
  end
end
if notice ~= '' then
  redis.pcall('PUBLISH', channel, notice)
end
return {now, 'posted'}
