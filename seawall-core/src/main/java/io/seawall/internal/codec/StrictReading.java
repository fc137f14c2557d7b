package io.seawall.internal.codec;

import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.time.Year;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.deser.std.StdDeserializer;
import tools.jackson.databind.type.CollectionType;
import tools.jackson.databind.type.MapType;

/** Refuses JSON that another version of a class wrote, where Jackson would guess or leave a field at its default. */
final class StrictReading extends ValueDeserializerModifier {
    @Override
    public ValueDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription.Supplier description, ValueDeserializer<?> reader) {
        Class<?> type = description.getBeanClass();
        if (Classes.isJdk(type)) {
            return Scalar.of(type) != null && type.getPackageName().equals("java.time") && type != Year.class
                    ? new OnlyText(reader)
                    : reader;
        } else if (!(reader instanceof BeanDeserializerBase)) {
            return reader;
        }
        ClassShape shape = ClassShape.of(type);
        if (!shape.isPlain()) {
            return new Refusing<>(type, "its fields are not its serialized form");
        } else if (shape.hidesAField()) {
            return new Refusing<>(type, "two of its fields have one name");
        }
        // Jackson itself checks that a record has all its components.
        return type.isRecord() ? reader : new Counting(reader);
    }

    @Override
    public ValueDeserializer<?> modifyCollectionDeserializer(
            DeserializationConfig config,
            CollectionType type,
            BeanDescription.Supplier description,
            ValueDeserializer<?> reader) {
        return containerReader(type.getRawClass(), reader);
    }

    @Override
    public ValueDeserializer<?> modifyMapDeserializer(
            DeserializationConfig config,
            MapType type,
            BeanDescription.Supplier description,
            ValueDeserializer<?> reader) {
        return containerReader(type.getRawClass(), reader);
    }

    private static ValueDeserializer<?> containerReader(Class<?> type, ValueDeserializer<?> reader) {
        return Classes.isJdk(type) || holdsOnlyElements(ClassShape.of(type))
                ? CollectionMarks.reader(reader)
                : new Refusing<>(type, "it has fields beside its elements");
    }

    /** The elements are in a superclass of the JDK's, or else in one field. */
    private static boolean holdsOnlyElements(ClassShape shape) {
        return shape.readableFields().size() <= (shape.extendsJdkState() ? 0 : 1);
    }

    /** Reads null, and nothing else. */
    static final class Refusing<T> extends StdDeserializer<T> {
        private final String why;

        Refusing(Class<?> type, String why) {
            super(type);
            this.why = why;
        }

        @Override
        public T deserialize(JsonParser parser, DeserializationContext context) {
            return context.reportInputMismatch(
                    this, "%s is not read from JSON: %s", handledType().getName(), why);
        }
    }

    /** A number would be taken for seconds, and an empty text for null. */
    private static final class OnlyText extends DelegatingDeserializer {
        OnlyText(ValueDeserializer<?> time) {
            super(time);
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> time) {
            return new OnlyText(time);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            Object time = parser.hasToken(JsonToken.VALUE_STRING) ? super.deserialize(parser, context) : null;
            return time != null ? time : context.handleUnexpectedToken(handledType(), parser);
        }
    }

    /** Every field is always written, so a missing one is new in this version. */
    private static final class Counting extends DelegatingDeserializer {
        private final BeanDeserializerBase bean;

        /** Made at first use, since Jackson replaces a bean's properties while it resolves them. */
        private volatile @Nullable Map<String, SettableBeanProperty> fields;

        Counting(ValueDeserializer<?> bean) {
            super(bean);
            this.bean = (BeanDeserializerBase) bean;
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> other) {
            return new Counting(other);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            // After a type tag, the object has been begun already.
            JsonToken token = parser.isExpectedStartObjectToken() ? parser.nextToken() : parser.currentToken();
            if (token != JsonToken.PROPERTY_NAME && token != JsonToken.END_OBJECT) {
                return context.handleUnexpectedToken(bean.getValueType(), parser);
            }
            Map<String, SettableBeanProperty> byName = fields();
            Object value = bean.getValueInstantiator().createUsingDefault(context);
            int found = 0;
            for (String name = token == JsonToken.END_OBJECT ? null : parser.currentName();
                    name != null;
                    name = parser.nextName()) {
                parser.nextToken();
                SettableBeanProperty field = byName.get(name);
                if (field == null) {
                    parser.skipChildren();
                } else {
                    field.deserializeAndSet(parser, context, value);
                    found++;
                }
            }
            return found >= byName.size()
                    ? value
                    : context.reportInputMismatch(
                            this, "it lacks a field of %s", handledType().getName());
        }

        private Map<String, SettableBeanProperty> fields() {
            Map<String, SettableBeanProperty> known = fields;
            if (known == null) {
                Map<String, SettableBeanProperty> all = new HashMap<>();
                bean.properties().forEachRemaining(field -> all.put(field.getName(), field));
                fields = known = all;
            }
            return known;
        }
    }
}
