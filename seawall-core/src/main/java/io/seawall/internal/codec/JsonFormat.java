package io.seawall.internal.codec;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Date;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.std.FromStringDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleAbstractTypeResolver;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.module.SimpleValueInstantiators;
import tools.jackson.databind.ser.std.ToStringSerializerBase;
import tools.jackson.databind.type.LogicalType;

/**
 * The one JSON format of stored values. An object is its fields: getters, setters and Jackson's annotations describe
 * what a class shows to the web, which is often less than it holds.
 */
final class JsonFormat {

    private static final String NO_CLASSES = "no class is loaded by a stored name";

    private JsonFormat() {}

    static JsonMapper newMapper() {
        return JsonMapper.builder(unlimitedFactory())
                .disable(MapperFeature.USE_ANNOTATIONS, MapperFeature.DETECT_PARAMETER_NAMES)
                .changeDefaultVisibility(checker -> checker.withVisibility(PropertyAccessor.ALL, Visibility.NONE)
                        .withFieldVisibility(Visibility.ANY))
                .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                // A field that another version lacks, or has with another type, must not be guessed.
                .enable(
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .withCoercionConfig(
                        LogicalType.Textual,
                        text -> List.of(
                                        CoercionInputShape.Integer,
                                        CoercionInputShape.Float,
                                        CoercionInputShape.Boolean)
                                .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)))
                .withCoercionConfigDefaults(any -> any.setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail))
                .disable(EnumFeature.WRITE_ENUMS_USING_TO_STRING, EnumFeature.READ_ENUMS_USING_TO_STRING)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .setDefaultTyping(new TypeTags())
                .addModule(module())
                .build();
    }

    /** Size is bounded by {@code max-value-size}, and depth by {@link JsonFidelity}. */
    private static JsonFactory unlimitedFactory() {
        int depth = 2 * JsonFidelity.MAX_DEPTH + 2; // a type tag adds a level
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .maxNestingDepth(depth)
                        .build())
                .streamWriteConstraints(
                        StreamWriteConstraints.builder().maxNestingDepth(depth).build())
                .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8) // escapes keep a lone one whole
                .build();
    }

    private static SimpleModule module() {
        SimpleModule module = new SimpleModule("seawall");
        module.setValueInstantiators(new BlankInstances());
        module.setDeserializerModifier(new StrictReading());
        module.setAbstractTypes(new OrderedSets());
        module.addDeserializer(Class.class, new StrictReading.Refusing<>(Class.class, NO_CLASSES));
        module.addKeyDeserializer(Class.class, new NoClassKeys());
        for (Scalar scalar : Scalar.all()) {
            // Jackson's own forms of these lose nanoseconds, or depend on the JVM's time zone.
            if (Date.class.isAssignableFrom(scalar.type())) {
                addAsText(module, scalar.type(), scalar);
            }
        }
        return module;
    }

    private static <T> void addAsText(SimpleModule module, Class<T> type, Scalar scalar) {
        module.addSerializer(type, new ToStringSerializerBase(type) {
            @Override
            public String valueToString(Object value) {
                return scalar.print(value);
            }
        });
        module.addDeserializer(type, new FromStringDeserializer<T>(type) {
            @Override
            protected T _deserialize(String text, DeserializationContext context) {
                return type.cast(scalar.parse(text));
            }
        });
    }

    /** Keeps a set's order, which a {@code HashSet} would lose. */
    private static final class OrderedSets extends SimpleAbstractTypeResolver {
        @Override
        public @Nullable JavaType findTypeMapping(DeserializationConfig config, JavaType type) {
            return type.hasRawClass(Set.class) || type.hasRawClass(HashSet.class)
                    ? config.getTypeFactory().constructSpecializedType(type, LinkedHashSet.class)
                    : null;
        }
    }

    /** Creates a user's class whatever its constructors are, for its fields to be set afterwards. */
    private static final class BlankInstances extends SimpleValueInstantiators {
        @Override
        public @Nullable ValueInstantiator findValueInstantiator(
                DeserializationConfig config, BeanDescription.Supplier bean) {
            Class<?> type = bean.getBeanClass();
            // Format 1 stored a map or a collection as its elements, and adding those needs its constructor to have
            // run.
            boolean container = Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type);
            boolean plain = !Classes.isJdk(type) && Classes.jdkBase(type) == Object.class && !container;
            return plain && !Modifier.isAbstract(type.getModifiers()) ? new BlankInstance(type) : null;
        }
    }

    private static final class BlankInstance extends ValueInstantiator.Base {
        private final ClassShape shape;

        BlankInstance(Class<?> type) {
            super(type);
            this.shape = ClassShape.of(type);
        }

        @Override
        public boolean canCreateUsingDefault() {
            return true;
        }

        @Override
        public Object createUsingDefault(DeserializationContext context) {
            try {
                return shape.instances().newBlank();
            } catch (ReflectiveOperationException e) {
                return context.handleInstantiationProblem(getValueClass(), null, e);
            }
        }
    }

    private static final class NoClassKeys extends KeyDeserializer {
        @Override
        public Object deserializeKey(String key, DeserializationContext context) {
            return context.reportInputMismatch(Class.class, NO_CLASSES);
        }
    }
}
