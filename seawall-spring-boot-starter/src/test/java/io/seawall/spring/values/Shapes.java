package io.seawall.spring.values;

import com.baomidou.mybatisplus.core.metadata.IPage;
import com.baomidou.mybatisplus.core.metadata.OrderItem;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.pagehelper.PageInfo;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.common.collect.Table;
import com.google.common.primitives.Ints;
import io.seawall.spring.dropin.Deployment.Loads;
import io.seawall.spring.values.Model.AjaxResult;
import io.seawall.spring.values.Model.Card;
import io.seawall.spring.values.Model.Cash;
import io.seawall.spring.values.Model.Code;
import io.seawall.spring.values.Model.Dto;
import io.seawall.spring.values.Model.Level;
import io.seawall.spring.values.Model.LoginUser;
import io.seawall.spring.values.Model.Menu;
import io.seawall.spring.values.Model.Money;
import io.seawall.spring.values.Model.Packed;
import io.seawall.spring.values.Model.Payment;
import io.seawall.spring.values.Model.Result;
import io.seawall.spring.values.Model.Shelf;
import io.seawall.spring.values.Model.Status;
import io.seawall.spring.values.Model.Undeclared;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.io.Serializable;
import java.sql.Timestamp;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.datatype.DatatypeFactory;
import org.hibernate.Hibernate;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Sort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.util.StringUtils;

/** One cached method for each shape of value that Spring's Redis cache stores. Each has a cache of its own name. */
@SuppressWarnings({"unchecked", "JdkObsolete", "NonApiType", "PreferredInterfaceType"})
@Transactional(readOnly = true)
class Shapes {
    private final Loads loads;
    private final JdbcTemplate jdbc;

    @PersistenceContext
    private EntityManager entities;

    Shapes(Loads loads, JdbcTemplate jdbc) {
        this.loads = loads;
        this.jdbc = jdbc;
    }

    @Cacheable("springDataPage")
    public Page<Dto> springDataPage() {
        return loads.counted(new PageImpl<>(
                dtos(), PageRequest.of(1, 2, Sort.by(Sort.Order.desc("name").ignoreCase())), 9));
    }

    @Cacheable("emptyPage")
    public Page<Dto> emptyPage() {
        return loads.counted(Page.empty(PageRequest.of(0, 2)));
    }

    @Cacheable("mappedPage")
    public Page<String> mappedPage() {
        return loads.counted(new PageImpl<>(dtos(), PageRequest.of(0, 2), 2).map(Dto::name));
    }

    @Cacheable("slice")
    public Slice<Dto> slice() {
        return loads.counted(new SliceImpl<>(dtos(), PageRequest.of(0, 2), true));
    }

    @Cacheable("myBatisPlusPage")
    public IPage<Dto> myBatisPlusPage() {
        return loads.counted(new com.baomidou.mybatisplus.extension.plugins.pagination.Page<Dto>(1, 2, 9)
                .addOrder(OrderItem.desc("id"))
                .setRecords(dtos()));
    }

    @Cacheable("pageHelperInfo")
    public PageInfo<Dto> pageHelperInfo() {
        return loads.counted(new PageInfo<>(helperPage()));
    }

    @Cacheable("pageHelperList")
    public List<Dto> pageHelperList() {
        return loads.counted(helperPage());
    }

    @Cacheable("wildcardResult")
    public Result<?> wildcardResult() {
        return loads.counted(new Result<>(new Undeclared("a", new ArrayList<>(dtos()))));
    }

    @Cacheable("typedResult")
    public Result<List<Dto>> typedResult() {
        return loads.counted(new Result<>(dtos()));
    }

    @Cacheable("resultOfPage")
    public Result<?> resultOfPage() {
        return loads.counted(new Result<>(new PageImpl<>(dtos(), PageRequest.of(0, 2), 2)));
    }

    @Cacheable("emptyResult")
    public Result<Void> emptyResult() {
        return loads.counted(new Result<>(null));
    }

    @Cacheable("resultThatIsAMap")
    public AjaxResult resultThatIsAMap() {
        return loads.counted(new AjaxResult(dtos()));
    }

    @Cacheable("mapOfDtos")
    public Map<String, Object> mapOfDtos() {
        return loads.counted(new HashMap<>(Map.of("rows", dtos(), "total", 2L)));
    }

    @Cacheable("grouped")
    public Map<Long, List<Dto>> grouped() {
        return loads.counted(dtos().stream().collect(Collectors.groupingBy(Dto::id)));
    }

    @Cacheable("partitioned")
    public Map<Boolean, List<Dto>> partitioned() {
        return loads.counted(new TreeMap<>(dtos().stream().collect(Collectors.partitioningBy(dto -> dto.id() > 1))));
    }

    @Cacheable("keyedByDto")
    public Map<Dto, Integer> keyedByDto() {
        return loads.counted(new LinkedHashMap<>(Map.of(Dto.of(1), 1)));
    }

    @Cacheable("nullKey")
    public Map<String, Integer> nullKey() {
        return loads.counted(new HashMap<>(Collections.singletonMap(null, 1)));
    }

    @Cacheable("ignoringCase")
    public Map<String, Integer> ignoringCase() {
        return loads.counted(prices());
    }

    @Cacheable("unmodifiableIgnoringCase")
    public Map<String, Integer> unmodifiableIgnoringCase() {
        return loads.counted(Collections.unmodifiableMap(prices()));
    }

    @Cacheable("enumMap")
    public Map<Level, Long> enumMap() {
        return loads.counted(new EnumMap<>(Map.of(Level.GOLD, 1L)));
    }

    @Cacheable("concurrentMap")
    public Map<String, Long> concurrentMap() {
        return loads.counted(new ConcurrentHashMap<>(Map.of("a", 1L)));
    }

    @Cacheable("properties")
    public Properties properties() {
        return loads.counted(StringUtils.splitArrayElementsIntoProperties(new String[] {"a=b"}, "="));
    }

    @Cacheable("multiValueMap")
    public MultiValueMap<String, String> multiValueMap() {
        return loads.counted(new LinkedMultiValueMap<>(
                Map.of("a", dtos().stream().map(Dto::name).toList())));
    }

    @Cacheable("queryForMap")
    public Map<String, Object> queryForMap() {
        return loads.counted(jdbc.queryForMap(
                "select 80 as price, date '2030-01-31' as sold, timestamp '2030-01-31 10:00:00.5' as seen"));
    }

    @Cacheable("queryForList")
    public List<Map<String, Object>> queryForList() {
        return loads.counted(jdbc.queryForList("select name, id from clinic order by id"));
    }

    @Cacheable("nativeRows")
    public List<Object[]> nativeRows() {
        return loads.counted(List.<Object[]>of(new Object[] {1L, "tea", null, Dto.of(1)}));
    }

    @Cacheable("listThatHoldsMaps")
    public List<Dto> listThatHoldsMaps() {
        return loads.counted((List<Dto>) (List<?>) new ArrayList<>(List.of(new HashMap<>(Map.of("id", 1)))));
    }

    @Cacheable("subclasses")
    public List<Payment> subclasses() {
        return loads.counted(List.of(new Card(), new Cash()));
    }

    @Cacheable("boundedWildcard")
    public List<? extends Payment> boundedWildcard() {
        return loads.counted(new ArrayList<>(List.of(new Card())));
    }

    @Cacheable("subclass")
    public Payment subclass() {
        return loads.counted(new Card());
    }

    @Cacheable("enumBehindInterface")
    public Code enumBehindInterface() {
        return loads.counted(Level.GOLD);
    }

    @Cacheable("declaredAsSerializable")
    public Serializable declaredAsSerializable() {
        return loads.counted(Dto.of(1));
    }

    @Cacheable("declaredAsObject")
    public Object declaredAsObject() {
        return loads.counted(new Undeclared("a", List.of(1L)));
    }

    @Cacheable("streamToList")
    public List<Dto> streamToList() {
        return loads.counted(dtos().stream().toList());
    }

    @Cacheable("arraysAsList")
    public List<Dto> arraysAsList() {
        return loads.counted(Arrays.asList(Dto.of(1), null));
    }

    @Cacheable("emptyList")
    public List<Dto> emptyList() {
        return loads.counted(Collections.emptyList());
    }

    @Cacheable("unmodifiableList")
    public List<Dto> unmodifiableList() {
        return loads.counted(Collections.unmodifiableList(dtos()));
    }

    @Cacheable("oneObjectTwice")
    public List<Dto> oneObjectTwice() {
        return loads.counted(new ArrayList<>(Collections.nCopies(2, Dto.of(1))));
    }

    @Cacheable("setAsCollection")
    public Collection<String> setAsCollection() {
        return loads.counted(new LinkedHashSet<>(List.of("z", "a")));
    }

    @Cacheable("hashSet")
    public Set<String> hashSet() {
        return loads.counted(Stream.of("c", "a", "b").collect(Collectors.toSet()));
    }

    @Cacheable("reverseOrder")
    public Set<String> reverseOrder() {
        return loads.counted(Stream.of("a", "z")
                .collect(Collectors.toCollection(() -> new TreeSet<>(Comparator.<String>reverseOrder()))));
    }

    @Cacheable("enumSet")
    public Set<Level> enumSet() {
        return loads.counted(EnumSet.allOf(Level.class));
    }

    @Cacheable("longLinkedList")
    public List<Integer> longLinkedList() {
        return loads.counted(IntStream.range(0, 10_000).boxed().collect(Collectors.toCollection(LinkedList::new)));
    }

    @Cacheable("array")
    public Dto[] array() {
        return loads.counted(dtos().toArray(Dto[]::new));
    }

    @Cacheable("arrayOfSubclass")
    public Payment[] arrayOfSubclass() {
        return loads.counted(new Card[] {new Card()});
    }

    @Cacheable("bytes")
    public byte[] bytes() {
        return loads.counted(new byte[] {(byte) 0xAC, '@', '!'});
    }

    @Cacheable("primitive")
    public long primitive() {
        return loads.counted(7L);
    }

    @Cacheable("number")
    public Number number() {
        return loads.counted((short) 7);
    }

    @Cacheable("text")
    public String text() {
        return loads.counted("!@\"\n茶");
    }

    @Cacheable("timestampAsDate")
    public Date timestampAsDate() {
        return loads.counted(Timestamp.valueOf("2030-01-31 10:00:00.123456789"));
    }

    @Cacheable("calendar")
    public Calendar calendar() {
        return loads.counted(GregorianCalendar.from(ZonedDateTime.parse("2030-01-31T10:00+08:00[Asia/Shanghai]")));
    }

    @Cacheable("locale")
    public Locale locale() {
        return loads.counted(Locale.forLanguageTag("zh-Hans-CN"));
    }

    @Cacheable("xmlDate")
    public Result<?> xmlDate() {
        return loads.counted(
                new Result<>(DatatypeFactory.newDefaultInstance().newXMLGregorianCalendar("2030-01-31T10:00:00Z")));
    }

    @Cacheable("guavaInts")
    public List<Integer> guavaInts() {
        return loads.counted(Ints.asList(1, 2));
    }

    @Cacheable("bits")
    public BitSet bits() {
        return loads.counted(BitSet.valueOf(new long[] {5}));
    }

    @Cacheable("optional")
    public Optional<Payment> optional() {
        return loads.counted(Optional.of(new Card()));
    }

    @Cacheable("treeWithParents")
    public Menu treeWithParents() {
        return loads.counted(new Menu(new Menu(null)).parent);
    }

    @Cacheable("readResolve")
    public Status readResolve() {
        return loads.counted(Status.OPEN);
    }

    @Cacheable("readResolveInAField")
    public Result<Status> readResolveInAField() {
        return loads.counted(new Result<>(Status.OPEN));
    }

    @Cacheable("writeObject")
    public Packed writeObject() {
        return loads.counted(new Packed("saved"));
    }

    @Cacheable("writeReplace")
    public Money writeReplace() {
        return loads.counted(new Money(80));
    }

    @Cacheable("userDetails")
    public UserDetails userDetails() {
        return loads.counted(
                User.withUsername("ann").password("hash").roles("B", "A").build());
    }

    @Cacheable("userSubclass")
    public UserDetails userSubclass() {
        return loads.counted(new LoginUser(AuthorityUtils.createAuthorityList("read")));
    }

    @Cacheable("jsonNode")
    public JsonNode jsonNode() throws Exception {
        return loads.counted(new ObjectMapper().readTree("{\"b\":[1,2.5,null],\"a\":{}}"));
    }

    @Cacheable("jsonNodeInAField")
    public Result<ObjectNode> jsonNodeInAField() {
        return loads.counted(new Result<>(new ObjectMapper().createObjectNode().put("a", 1)));
    }

    @Cacheable("multimap")
    public Multimap<String, Dto> multimap() {
        return loads.counted(byTag());
    }

    @Cacheable("guavaFields")
    public Shelf guavaFields() {
        return loads.counted(new Shelf(ImmutableList.copyOf(dtos()), byTag(), prices()));
    }

    @Cacheable("immutableMap")
    public ImmutableMap<String, ImmutableSet<Long>> immutableMap() {
        return loads.counted(ImmutableMap.of("z", ImmutableSet.of(3L, 1L), "a", ImmutableSet.of(2L)));
    }

    @Cacheable("biMap")
    public BiMap<String, Long> biMap() {
        return loads.counted(HashBiMap.create(Map.of("a", 1L)));
    }

    @Cacheable("table")
    public Table<String, String, Long> table() {
        return loads.counted(HashBasedTable.create(ImmutableTable.of("row", "column", 1L)));
    }

    @Cacheable("range")
    public Range<Integer> range() {
        return loads.counted(Range.closedOpen(1, 5));
    }

    @Cacheable("entityWithLazyCollections")
    public Clinic entityWithLazyCollections() {
        return loads.counted(entities.find(Clinic.class, 1L));
    }

    @Cacheable("entityLinkedBothWays")
    public Clinic entityLinkedBothWays() {
        return loads.counted(loaded(entities.find(Clinic.class, 1L)));
    }

    @Cacheable("entityWithLazyParent")
    public Vet entityWithLazyParent() {
        return loads.counted(entities.find(Vet.class, 1L));
    }

    @Cacheable("entityWithLoadedProxy")
    public Vet entityWithLoadedProxy() {
        return loads.counted(withClinic(entities.find(Vet.class, 1L)));
    }

    @Cacheable("proxyItself")
    public Clinic proxyItself() {
        return loads.counted(entities.getReference(Clinic.class, 1L));
    }

    @Cacheable("persistentCollectionItself")
    public List<Vet> persistentCollectionItself() {
        return loads.counted(loaded(entities.find(Clinic.class, 1L)).vets);
    }

    @Cacheable("pageOfEntities")
    public Page<Vet> pageOfEntities() {
        return loads.counted(new PageImpl<>(
                entities.createQuery("from Vet order by id", Vet.class).getResultList(), PageRequest.of(0, 2), 2));
    }

    static List<Dto> dtos() {
        return new ArrayList<>(List.of(Dto.of(1), Dto.of(2)));
    }

    private static List<Dto> helperPage() {
        com.github.pagehelper.Page<Dto> page = new com.github.pagehelper.Page<>(1, 2);
        page.addAll(dtos());
        page.setTotal(9);
        return page;
    }

    private static Map<String, Integer> prices() {
        Map<String, Integer> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        map.put("PRICE", 80);
        return map;
    }

    private static Multimap<String, Dto> byTag() {
        Multimap<String, Dto> map = ArrayListMultimap.create();
        map.putAll("tea", dtos());
        return map;
    }

    private static Clinic loaded(Clinic clinic) {
        Hibernate.initialize(clinic.vets);
        Hibernate.initialize(clinic.tags);
        return clinic;
    }

    private static Vet withClinic(Vet vet) {
        Hibernate.initialize(vet.clinic);
        return vet;
    }
}
