-- Asks for the lease. Replies with the time and the header, and marks a reply that has the payload too.
local token, seenId = ARGV[1], ARGV[2]

if entry.kind ~= NO_VALUE and entry.valueId ~= seenId then
  return {now, redis.call('GET', key), 'with payload'}
end

if entry.lease == FREE or entry.leaseUntil <= now then
  -- A repeated request keeps its generation, as its load may have begun. Whoever waited on a lapsed lease still does.
  if not isHeldBy(token) then
    entry.leaseGen = entry.gen
  end
  entry.lease, entry.token, entry.leaseUntil = HELD, token, now + TERM
  save()
elseif entry.lease == HELD and entry.token ~= token and not entry.awaited then
  entry.awaited = true
  save()
end
return {now, header()}
