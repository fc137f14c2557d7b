// Each entry is English, then Chinese. Braces stand for the arguments of word().
const WORDS = {
  otherLanguage: ["中文", "English"],
  dark: ["Dark", "深色"],
  light: ["Light", "浅色"],
  readOnly: ["Read-only", "只读"],
  well: ["Healthy", "正常"],
  degraded: ["Degraded", "已降级"],
  disconnected: ["Disconnected", "已断开"],
  noNodeRuns: ["No nodes", "没有节点"],
  consoleGone: ["The console has stopped. Start it again and open its new link. This is the last that it showed.",
    "控制台已停止。请重新启动并打开新的链接。以下是最后一次获取的数据。"],
  redisGone: ["Redis cannot be reached, so this is the last that was seen. {0}", "无法连接 Redis，以下是最后一次获取的数据。{0}"],
  readsTitle: ["Reads a second", "每秒读取"],
  all: ["All reads", "全部读取"],
  local: ["Local copies", "本地副本"],
  redis: ["Redis", "Redis"],
  missed: ["Missed", "未命中"],
  databaseLoads: ["Database loads", "回源数据库"],
  keys: ["Hot keys", "热点 key"],
  key: ["Key", "Key"],
  cache: ["Cache", "缓存"],
  reads: ["Reads/s", "读取/秒"],
  loads: ["Loads/s", "回源/秒"],
  trend: ["Last minute", "最近一分钟"],
  heat: ["Hot", "热点"],
  noKeys: ["No key has been read lately.", "最近没有 key 被读取。"],
  nodes: ["Nodes", "节点"],
  node: ["Node", "节点"],
  up: ["Up", "运行时长"],
  health: ["Health", "状态"],
  noNodes: ["No node is running in this namespace.", "这个命名空间中没有运行中的节点。"],
  differs: ["Nodes differ in {0} of {1}: {2}", "各节点上 {1} 的 {0} 不一致：{2}"],
  detail: ["One key", "Key 详情"],
  inspect: ["Inspect", "查看"],
  showValue: ["Show value", "显示值"],
  markFor: ["Mark for", "标记时长"],
  mark: ["Mark hot", "标为热点"],
  unmark: ["Unmark", "取消标记"],
  invalidate: ["Invalidate", "失效"],
  entry: ["Entry", "状态"],
  age: ["{0} old, {1} left", "已存在 {0}，剩余 {1}"],
  lease: ["Lease", "租约"],
  replicas: ["Replicas", "分片副本"],
  filled: ["{0} of {1} filled", "已填充 {0} 个，共 {1} 个"],
  noReplicas: ["none", "无"],
  unknown: ["Unknown", "未知"],
  setBy: ["{0}, by {1} from {2}", "{0}（由{2}中的 {1} 决定）"],
  timeline: ["Timeline", "时间线"],
  noEvents: ["Nothing has happened yet.", "暂无事件。"],
  settings: ["Fleet settings", "全局配置"],
  noSettings: ["None. Nodes follow their application's settings.", "暂无，各节点使用应用自身的配置。"],
  strategy: ["Strategy", "策略"],
  unchanged: ["unchanged", "不变"],
  apply: ["Apply to every node", "应用到所有节点"],
  unset: ["Unset", "撤销"],
  campaigns: ["Campaigns", "活动"],
  noCampaigns: ["No sale is planned.", "暂无活动。"],
  campaign: ["{0} to {1}, {2} keys", "{0} 至 {1}，{2} 个 key"],
  name: ["Name", "名称"],
  start: ["Start", "开始"],
  end: ["End", "结束"],
  zone: ["Time zone", "时区"],
  keyList: ["Keys to preheat, one to a line", "需要预热的 key，每行一个"],
  addCampaign: ["Add campaign", "添加活动"],
  cancel: ["Cancel", "取消"],
  done: ["Done.", "已完成。"],

  PINNED: ["pinned", "已固定"],
  MARKED: ["marked", "手动标记"],
  DETECTED: ["detected", "自动发现"],
  NOT_HOT: ["no", "否"],
  ABSENT: ["absent", "不存在"],
  FRESH: ["fresh", "有效"],
  NONE: ["cached as missing", "已缓存空值"],
  STALE: ["past its TTL", "已过期"],
  INVALIDATED: ["invalidated", "已失效"],
  DAMAGED: ["damaged", "已损坏"],
  FREE: ["free", "空闲"],
  HELD: ["held: a load is running", "已占用，正在加载"],
  BACKOFF: ["paused after a failed load", "加载失败，暂停中"],
  WAIVED: ["waived: results are not stored", "已豁免，结果不写入缓存"],
  DEFAULT: ["the defaults", "默认值"],
  STARTUP: ["the start-up settings", "启动配置"],
  LIVE: ["the application's settings", "应用配置"],
  FLEET: ["the fleet's settings", "全局配置"],
  CAMPAIGN: ["a campaign", "活动"],
  STORE_UNREACHABLE: ["Redis unreachable", "Redis 不可达"],
  STORE_REFUSING: ["Redis refuses commands", "Redis 拒绝命令"],
  NOTICES_LOST: ["no Pub/Sub messages", "收不到 Pub/Sub 消息"],
  HOT_STORE_FAILING: ["hot store failing", "热点 Redis 故障"],
  CHANGES_DEFERRED: ["changes deferred", "变更尚未送达"],
  SETTINGS_NOT_APPLIED: ["settings not applied", "配置未生效"],
  VALUES_NOT_CACHED: ["values not cached", "部分值无法缓存"],
  FILTER_NOT_BUILT: ["filter of existing keys not built", "已有 key 的过滤器构建失败"],

  // The arguments of an event are its cache, its key and its detail.
  "event.TURNED_HOT": ["{1} in {0} turned hot ({2})", "{0} 中的 {1} 成为热点（{2}）"],
  "event.COOLED": ["{1} in {0} cooled", "{0} 中的 {1} 不再是热点"],
  "event.SETTINGS_APPLIED": ["{0} now has {2}", "{0} 的配置变为 {2}"],
  "event.DEGRADED": ["Began: {2}", "故障：{2}"],
  "event.RECOVERED": ["Ended: {2}", "恢复：{2}"],
  "event.MARKED": ["Marked {1} in {0}", "将 {0} 中的 {1} 标为热点"],
  "event.UNMARKED": ["Unmarked {1} in {0}", "取消 {0} 中 {1} 的标记"],
  "event.INVALIDATED": ["Invalidated {1} in {0}", "使 {0} 中的 {1} 失效"],
  "event.TAG_INVALIDATED": ["Invalidated tag {1} in every cache", "使所有缓存中带标签 {1} 的值失效"],
  "event.CLEARED": ["Cleared {0}", "清空 {0}"],
  "event.PREHEATED": ["Began to preheat {2} keys in {0}", "开始预热 {0} 中的 {2} 个 key"],
  "event.SETTINGS_CHANGED": ["Changed the fleet's settings: {2}", "修改全局配置：{2}"],
  "event.CAMPAIGN_ADDED": ["Added campaign {2}", "添加活动 {2}"],
  "event.CAMPAIGN_CANCELLED": ["Cancelled campaign {2}", "取消活动 {2}"],
};

let chinese = (localStorage.getItem("language") ?? navigator.language).startsWith("zh");

export const locale = () => (chinese ? "zh-CN" : "en");

export function switchLanguage() {
  chinese = !chinese;
  localStorage.setItem("language", locale());
}

export function word(name, ...values) {
  const text = Object.hasOwn(WORDS, name) ? WORDS[name][chinese ? 1 : 0] : name;
  return text.replace(/\{(\d)\}/g, (all, index) => values[index]);
}

export const count = number => number.toLocaleString(locale(), { maximumFractionDigits: number < 10 ? 1 : 0 });

export const moment = (time, options) =>
  new Date(time).toLocaleString(locale(), { hourCycle: "h23", ...options });

export function span(seconds) {
  const [size, unit] = [[86400, "day"], [3600, "hour"], [60, "minute"]].find(([size]) => Math.abs(seconds) >= 2 * size)
      ?? [1, "second"];
  return Math.round(seconds / size).toLocaleString(locale(), { style: "unit", unit });
}
