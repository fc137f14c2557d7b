-- Comes before the scripts on a partition's keys: its change table, its markers and its filters. ChangeTables.java,
-- Marker.java and BloomFormat.java describe them. Times and spans are microseconds.
local TIME_SIZE, TABLE_HEADER = 7, 8
local MARKER, MARKER_SIZE = '>BI7I7I7', 22
local FILTER, FILTER_SIZE = '>BI4I7c8', 20
local LOG, LOG_SIZE = '>Bc8I7I4', 20
local BLOCK_SIZE, PROBE_SIZE = 64, 20

local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]

-- A key of another type reads as empty.
local function read(key, from, size)
  local found = redis.pcall('GETRANGE', key, string.format('%d', from), string.format('%d', from + size - 1))
  if type(found) == 'table' and not string.find(found.err, 'WRONGTYPE', 1, true) then
    error(found.err, 0)
  end
  return type(found) == 'string' and found or ''
end

-- Returns the fields at the start of a key after its format byte, or nothing if they are not there.
local function fieldsOf(key, layout, size)
  local found = read(key, 0, size)
  if #found == size and string.byte(found) == 1 then
    return select(2, struct.unpack(layout, found))
  end
end

local function millis(span)
  return string.format('%.0f', math.ceil(span / 1000))
end

-- A full Redis refuses only a script's first write, and never a PERSIST. Only writes of bounded size may follow this.
local function writeEvenIfFull()
  redis.call('PERSIST', KEYS[1])
end

-- Returns when the table KEYS[1], which has ARGV[1] slots, was made, and whether that was just now.
local function openTable()
  local slots = tonumber(ARGV[1])
  local madeAt = fieldsOf(KEYS[1], '>BI7', TABLE_HEADER)
  if madeAt and read(KEYS[1], TABLE_HEADER + slots * TIME_SIZE - 1, 1) ~= '' then
    return madeAt, false
  end
  -- If an earlier table may have been evicted, anything may have changed until now.
  local stats = redis.pcall('INFO', 'stats')
  local lostAt = type(stats) == 'string' and string.find(stats, '\nevicted_keys:0\r', 1, true) and 0 or now
  writeEvenIfFull()
  redis.call('SET', KEYS[1], struct.pack('>BI7', 1, now) .. string.rep(struct.pack('>I7', lostAt), slots))
  return now, true
end

local function changedAt(slot)
  return (struct.unpack('>I7', read(KEYS[1], TABLE_HEADER + slot * TIME_SIZE, TIME_SIZE)))
end

-- Returns the time that it has given the change.
local function recordChange(slot, madeAt)
  local at = math.max(now, changedAt(slot), madeAt + 1)
  writeEvenIfFull()
  redis.call('SETRANGE', KEYS[1], TABLE_HEADER + slot * TIME_SIZE, struct.pack('>I7', at))
  return at
end

-- Returns where a probe's block is in a filter, and the block with the probe's bits set if it lacks any of them.
local function probeFilter(filter, blocks, probe)
  local parts = {struct.unpack('>I4I2I2I2I2I2I2I2I2', probe)}
  local at = FILTER_SIZE + parts[1] % blocks * BLOCK_SIZE
  local block, lacks = {string.byte(read(filter, at, BLOCK_SIZE), 1, -1)}, false
  if #block < BLOCK_SIZE then
    return at
  end
  for i = 2, 9 do
    local index, mask = math.floor(parts[i] / 8) + 1, 2 ^ (parts[i] % 8)
    lacks = lacks or bit.band(block[index], mask) == 0
    block[index] = bit.bor(block[index], mask)
  end
  return at, lacks and string.char(unpack(block))
end

local function addToFilter(filter, blocks, probe)
  local at, block = probeFilter(filter, blocks, probe)
  if block then
    redis.call('SETRANGE', filter, at, block)
  end
end
