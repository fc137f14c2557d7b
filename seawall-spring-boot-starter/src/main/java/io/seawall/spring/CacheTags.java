package io.seawall.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives tags to what the method's {@code @Cacheable} or {@code @CachePut} stores, so that {@link EvictTags} can end it.
 *
 * <pre>
 * &#64;Cacheable("page")
 * &#64;CacheTags({"'shop:' + #shopId", "#result.items.!['product:' + id]"})
 * public Page page(long shopId, int number)
 * </pre>
 *
 * <p>It fails on a cache that Seawall does not protect, since no eviction of a tag could reach that.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface CacheTags {
    /**
     * SpEL expressions, with the variables of Spring's {@code unless}. Each gives one tag, or a collection or an array
     * of them. Null gives none, and so does an expression that fails on a null {@code #result}.
     */
    String[] value();
}
