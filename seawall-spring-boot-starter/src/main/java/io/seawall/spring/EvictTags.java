package io.seawall.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Ends every value that has one of these {@linkplain CacheTags tags}, in every cache, when the method has returned. In a
 * transaction that happens after the commit. It stands alone, or beside Spring's caching annotations.
 *
 * <pre>
 * &#64;EvictTags("'product:' + #id")
 * public void setPrice(long id, int price)
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface EvictTags {
    /** SpEL expressions, as in {@link CacheTags#value}. */
    String[] value();

    /** A SpEL expression that must be true for the tags to be evicted. It may use {@code #result}. */
    String condition() default "";
}
