package io.seawall.internal.codec;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.jsontype.impl.AsArrayTypeDeserializer;
import tools.jackson.databind.jsontype.impl.AsArrayTypeSerializer;
import tools.jackson.databind.jsontype.impl.AsPropertyTypeDeserializer;
import tools.jackson.databind.jsontype.impl.AsPropertyTypeSerializer;
import tools.jackson.databind.jsontype.impl.StdTypeResolverBuilder;
import tools.jackson.databind.jsontype.impl.TypeIdResolverBase;

/**
 * Marks a value's class where the declared type leaves it open. A tag only picks from a closed list that the declared
 * type gives: the subtypes of a sealed type or of {@code @JsonSubTypes}, or the JDK's scalars and collections.
 */
final class TypeTags extends StdTypeResolverBuilder {

    private static final String PROPERTY = "@type";

    /** Tried in this order, for classes that are not in the list themselves. */
    private static final List<Class<?>> CONTAINERS = List.of(Map.class, Set.class, List.class, byte[].class);

    @Override
    public @Nullable TypeSerializer buildTypeSerializer(
            SerializationContext context, JavaType declared, Collection<NamedType> unused) {
        Names names = namesUnder(declared);
        if (names == null) {
            return null;
        }
        return Classes.isJdk(declared.getRawClass())
                ? new AsArrayTypeSerializer(names, null)
                : new AsPropertyTypeSerializer(names, null, PROPERTY);
    }

    @Override
    public @Nullable TypeDeserializer buildTypeDeserializer(
            DeserializationContext context, JavaType declared, Collection<NamedType> unused) {
        Names names = namesUnder(declared);
        if (names == null) {
            return null;
        }
        return Classes.isJdk(declared.getRawClass())
                ? new AsArrayTypeDeserializer(declared, names, PROPERTY, false, null)
                : new AsPropertyTypeDeserializer(
                        declared, names, PROPERTY, false, null, JsonTypeInfo.As.PROPERTY, true);
    }

    @Override
    public TypeTags withDefaultImpl(@Nullable Class<?> unused) {
        return this;
    }

    /** Returns the classes that a tag can name under this declared one, by their tags. If there are none, it has no tag. */
    static Map<String, Class<?>> classesUnder(Class<?> type) {
        return Classes.isJdk(type) ? jdkClassesUnder(type) : subtypesOf(type);
    }

    private static @Nullable Names namesUnder(JavaType declared) {
        Map<String, Class<?>> classes = classesUnder(declared.getRawClass());
        return classes.isEmpty() ? null : new Names(declared, classes);
    }

    private static Map<String, Class<?>> jdkClassesUnder(Class<?> type) {
        Map<String, Class<?>> classes = new HashMap<>();
        // JDBC drivers put their own subclasses in fields of type Date.
        if (type == Object.class || type == Number.class || type == Date.class || type.isInterface()) {
            Scalar.all().forEach(scalar -> classes.put(scalar.name(), scalar.type()));
        }
        if (type == Object.class) {
            CONTAINERS.forEach(container -> classes.put(container.getSimpleName(), container));
        }
        classes.values().removeIf(candidate -> !type.isAssignableFrom(candidate));
        return classes;
    }

    private static Map<String, Class<?>> subtypesOf(Class<?> type) {
        Set<Class<?>> family = Subtypes.familyOf(type);
        Map<String, Class<?>> classes = new LinkedHashMap<>();
        if (family.size() > 1) {
            family.removeIf(member -> !member.isEnum() && Modifier.isAbstract(member.getModifiers()));
            for (Class<?> member : family) {
                boolean shared = family.stream()
                        .anyMatch(other ->
                                other != member && other.getSimpleName().equals(member.getSimpleName()));
                classes.put(shared ? member.getName() : member.getSimpleName(), member);
            }
        }
        return classes;
    }

    private static final class Names extends TypeIdResolverBase {
        private final Map<String, Class<?>> classes;
        private final Map<Class<?>, String> names = new HashMap<>();

        Names(JavaType declared, Map<String, Class<?>> classes) {
            super(declared);
            this.classes = classes;
            classes.forEach((name, type) -> names.put(type, name));
        }

        @Override
        public String idFromValue(DatabindContext context, Object value) {
            Scalar scalar = Scalar.of(value.getClass());
            String name = names.get(scalar == null ? Classes.of(value) : scalar.type());
            if (name != null) {
                return name;
            }
            for (Class<?> container : CONTAINERS) {
                if (container.isInstance(value) && names.containsKey(container)) {
                    return container.getSimpleName();
                }
            }
            return context.reportBadDefinition(
                    _baseType,
                    "a " + value.getClass().getName() + " is declared as "
                            + _baseType.getRawClass().getName() + ", which does not say how to read it back");
        }

        @Override
        public String idFromValueAndType(DatabindContext context, Object value, Class<?> suggested) {
            return idFromValue(context, value);
        }

        @Override
        public @Nullable JavaType typeFromId(DatabindContext context, String name) {
            Class<?> type = classes.get(name);
            return type == null ? null : context.constructSpecializedType(_baseType, type);
        }

        @Override
        public JsonTypeInfo.Id getMechanism() {
            return JsonTypeInfo.Id.CUSTOM;
        }
    }
}
