package io.seawall.compatibility.kotlin

import io.seawall.spring.CacheTags
import io.seawall.spring.EvictTags
import io.seawall.spring.dropin.Deployment.Loads
import java.io.Serializable
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.yield
import org.aspectj.lang.annotation.Aspect
import org.aspectj.lang.annotation.Before
import org.springframework.cache.annotation.CacheEvict
import org.springframework.cache.annotation.CachePut
import org.springframework.cache.annotation.Cacheable

val tenant: ThreadLocal<String> = ThreadLocal.withInitial { "nobody" }

data class Query(val text: String, val page: Int = 0) : Serializable

sealed interface Stock : Serializable {
    data class Left(val count: Int) : Stock

    data object SoldOut : Stock {
        @Suppress("unused") // Java serialization calls it.
        private fun readResolve(): Any = SoldOut
    }
}

data class Product(val name: String, val tags: List<String> = emptyList(), val stock: Stock? = null) : Serializable

/** Advice inside the cache's, which notes the tenant that it finds. */
@Aspect
open class TenantAudit {
    var last = ""

    @Before("execution(* io.seawall.compatibility.kotlin.Shop.text(..))")
    fun note() {
        last = tenant.get()
    }
}

open class Shop(private val loads: Loads) {
    @Cacheable("search", key = "#query")
    open suspend fun search(query: Query, found: List<Product>): List<Product> {
        yield()
        return loads.counted(found)
    }

    @CacheEvict("search")
    open suspend fun forget(query: Query) = yield()

    @Cacheable("product", key = "#query")
    open fun blocking(query: Query, found: Product): Product = loads.counted(found)

    @Cacheable("text", key = "#id", unless = "#result == 'draft'")
    open suspend fun text(id: String, body: suspend () -> String?): String? = loads.counted(body)()

    @Cacheable("text", key = "#id", sync = true)
    open suspend fun textInSync(id: String, body: suspend () -> String?): String? = loads.counted(body)()

    @Cacheable("tagged", key = "#id")
    @CacheTags("'page:' + #id", "#result.tags")
    open suspend fun tagged(id: String, found: Product): Product = found

    @EvictTags("#result")
    open suspend fun evict(tag: String): String {
        yield()
        return tag
    }

    @Cacheable("count")
    open suspend fun count(id: String, page: Int): Int = loads.counted(page)

    @CachePut("text", key = "#id")
    open suspend fun save(id: String, value: String): String = value

    @CacheEvict("text", key = "#id", condition = "#result > 0")
    open suspend fun delete(id: String, rows: Int): Int = rows

    @Cacheable("products", key = "#id", sync = true)
    open fun flowInSync(id: String, found: List<Product>): Flow<Product> = loads.counted(found).asFlow()

    @Cacheable("products", key = "#id")
    open fun flow(id: String, found: List<Product>): Flow<Product> = loads.counted(found).asFlow()

    @Cacheable("products", key = "#id")
    open suspend fun suspendingFlow(id: String, found: List<Product>): Flow<Product> = loads.counted(found).asFlow()
}
