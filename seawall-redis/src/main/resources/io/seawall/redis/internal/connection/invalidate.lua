-- Raises the generation, so that neither the stored value nor a load under way is current. Replies with the time.
local settle = tonumber(ARGV[3])

recordChange(settle)
saveEvenIfFull()
announce(CHANGED)
return {now}
