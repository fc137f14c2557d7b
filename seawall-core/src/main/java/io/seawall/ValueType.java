package io.seawall;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/** Names a generic value type: {@code new ValueType<List<Product>>() {}}. */
public abstract class ValueType<V> {
    private final Type type;

    /** Takes the type from the subclass's declaration. */
    protected ValueType() {
        if (!(getClass().getGenericSuperclass() instanceof ParameterizedType declared)) {
            throw new IllegalArgumentException(
                    "ValueType needs its type argument, as in new ValueType<List<Product>>() {}");
        }
        this.type = declared.getActualTypeArguments()[0];
    }

    private ValueType(Type type) {
        this.type = type;
    }

    /** Wraps a type found by reflection. */
    public static ValueType<Object> of(Type type) {
        return new ValueType<Object>(type) {};
    }

    /** Returns the type that values are decoded as. */
    public final Type type() {
        return type;
    }
}
