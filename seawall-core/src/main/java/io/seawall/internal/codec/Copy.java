package io.seawall.internal.codec;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Stands in a serialization stream for an object that Java would refuse, or would write only in part. This class's name
 * and components are stored.
 *
 * @param parts the object's fields in the order of {@link ClassShape#fields}, or its {@link JdkCopies parts}
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Copy(Class<?> type, @Nullable Object[] parts) implements Serializable {}
