package io.seawall.compatibility.kotlin

import io.seawall.spring.dropin.Deployment
import io.seawall.spring.dropin.SideBySide
import io.seawall.spring.dropin.SideBySide.Outcome
import java.io.IOException
import java.util.UUID
import kotlin.coroutines.CoroutineContext
import kotlin.coroutines.EmptyCoroutineContext
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asContextElement
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.reactor.mono
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.springframework.transaction.PlatformTransactionManager
import org.springframework.transaction.support.TransactionTemplate
import reactor.core.scheduler.Schedulers

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SuspendingFunctionsTest {
    private val both = SideBySide(listOf(Shop::class.java, TenantAudit::class.java))
    private val products = listOf(Product("tea", listOf("green"), Stock.Left(3)), Product("coffee", stock = Stock.SoldOut))

    private val Deployment.here
        get() = first.getBean(Shop::class.java)

    private val Deployment.there
        get() = second.getBean(Shop::class.java)

    @AfterEach fun leaveTenant() = tenant.remove()

    @AfterAll fun stop() = both.close()

    @Test
    fun `data classes are keys and values`() {
        val outcome = same {
            val loaded = here.search(Query("tea"), products)
            val hit = there.search(Query("tea", page = 0), emptyList())
            val otherPage = there.search(Query("tea", page = 1), emptyList())
            there.forget(Query("tea"))
            here.blocking(Query("tea"), products[1])
            val soldOut = there.blocking(Query("tea"), products[0]).stock === Stock.SoldOut
            listOf(loaded, hit, otherPage, here.search(Query("tea"), emptyList()), soldOut)
        }
        val none = emptyList<Product>()
        assertThat(outcome).isEqualTo(Outcome(listOf(products, products, none, none, true), 4))
    }

    @Test
    fun `the default key leaves out the continuation`() {
        val id = newId()
        assertThat(same { listOf(here.count(id, 2), there.count(id, 2), there.count(id, 3)) })
            .isEqualTo(Outcome(listOf(2, 2, 3), 2))
    }

    @Test
    fun `the result decides unless, puts and evictions`() {
        val id = newId()
        val outcome = same {
            val seen = mutableListOf<Any?>()
            seen += runCatching { here.text(id) { throw IOException("down") } }.exceptionOrNull()?.javaClass
            for (value in listOf("draft", null, "tea")) {
                seen += here.text(id) { value }
            }
            here.save(id, "saved")
            for (rows in 0..1) {
                here.delete(id, rows)
                seen += there.text(id) { "new" }
            }
            seen
        }
        assertThat(outcome).isEqualTo(Outcome(listOf(IOException::class.java, "draft", null, null, "saved", "new"), 4))
    }

    @Test
    fun `the function, its advice and its caller keep their thread-locals`() {
        val contexts = listOf(EmptyCoroutineContext, Dispatchers.Unconfined, Dispatchers.IO + tenant.asContextElement("north"))
        tenant.set("north")
        for (context in contexts) {
            val id = newId()
            val outcome = same(context) {
                val loaded = here.text(id) { tenant.get() }
                val advised = first.getBean(TenantAudit::class.java).last
                val hit = here.text(id) { "other" }
                here.delete(id, 1)
                listOf(loaded, advised, hit, tenant.get())
            }
            assertThat(outcome).describedAs("$context").isEqualTo(Outcome(List(4) { "north" }, 1))
        }
    }

    @Test
    fun `tags are given and evicted, with or without a dispatcher`() {
        for (context in listOf(Dispatchers.Unconfined, Dispatchers.IO)) {
            val (id, tag) = List(2) { newId() }
            val seen = runBlocking(context) {
                with(both.seawall) {
                    suspend fun read(name: String) = here.tagged(id, Product(name, listOf(tag))).name
                    val before = listOf(read("old"), read("miss"))
                    there.evict(tag)
                    val afterResultTag = read("new")
                    here.evict("page:$id")
                    before + afterResultTag + read("newer")
                }
            }
            assertThat(seen).describedAs("$context").containsExactly("old", "old", "new", "newer")
        }
    }

    @Test
    fun `a flow is cached as a list`() {
        val id = newId()
        assertThat(same { listOf(here.flowInSync(id, products).toList(), there.flowInSync(id, emptyList()).toList()) })
            .isEqualTo(Outcome(listOf(products, products), 1))
    }

    @Test
    fun `on Seawall a flow needs no sync`() {
        val (plain, suspending) = List(2) { newId() }
        val outcome = onSeawall {
            here.flow(plain, products).toList()
            here.suspendingFlow(suspending, products).toList()
            listOf(there.flow(plain, emptyList()).toList(), there.suspendingFlow(suspending, emptyList()).toList())
        }
        assertThat(outcome).isEqualTo(Outcome(listOf(products, products), 2))
    }

    @Test
    fun `on Seawall coroutines on two nodes make one load, even on one thread`() {
        for (context in listOf(EmptyCoroutineContext, Dispatchers.Default)) {
            assertThat(crowd(context) { shop, id, body -> shop.text(id, body) }).isEqualTo(Outcome(setOf("tea"), 1))
        }
        assertThat(crowd(Dispatchers.Unconfined) { shop, id, body -> shop.textInSync(id, body) })
            .isEqualTo(Outcome(setOf("tea"), 1))
    }

    @Test
    fun `on Seawall coroutines without a dispatcher make one load on an event loop`() {
        val id = newId()
        val outcome = SideBySide.run({ nodes ->
            val gate = CompletableDeferred<String>()
            val loop = Schedulers.single()
            val calls = List(10) { mono(Dispatchers.Unconfined) { nodes.here.text(id) { gate.await() } }.subscribeOn(loop).toFuture() }
            loop.schedule { gate.complete("tea") }
            calls.map { it.join() }.toSet()
        }, both.seawall)
        assertThat(outcome).isEqualTo(Outcome(setOf("tea"), 1))
    }

    @Test
    fun `on Seawall an eviction during a load leaves no old value`() {
        val id = newId()
        val outcome = onSeawall {
            here.text(id) {
                there.delete(id, 1)
                "old"
            }
            listOf(here.text(id) { "new" })
        }
        assertThat(outcome).isEqualTo(Outcome(listOf("new"), 2))
    }

    @Test
    fun `on Seawall what a rolled-back transaction loaded is not kept`() {
        val id = newId()
        val nodes = both.seawall
        TransactionTemplate(nodes.first.getBean(PlatformTransactionManager::class.java)).executeWithoutResult { status ->
            runBlocking { nodes.here.text(id) { "uncommitted" } }
            status.setRollbackOnly()
        }
        assertThat(runBlocking { nodes.here.text(id) { "committed" } }).isEqualTo("committed")
    }

    private fun crowd(context: CoroutineContext, read: suspend (Shop, String, suspend () -> String) -> String?): Outcome {
        val id = newId()
        return SideBySide.run({ nodes ->
            runBlocking(context) {
                val gate = CompletableDeferred<String>()
                val calls = List(20) { i ->
                    async(start = CoroutineStart.UNDISPATCHED) { read(if (i % 2 == 0) nodes.here else nodes.there, id) { gate.await() } }
                }
                gate.complete("tea")
                calls.awaitAll().toSet()
            }
        }, both.seawall)
    }

    private fun same(context: CoroutineContext = EmptyCoroutineContext, steps: suspend Deployment.() -> Any): Outcome =
        both.same { nodes -> runBlocking(context) { nodes.steps() } }

    private fun onSeawall(steps: suspend Deployment.() -> Any): Outcome =
        SideBySide.run({ nodes -> runBlocking { nodes.steps() } }, both.seawall)

    private fun newId() = UUID.randomUUID().toString()
}
