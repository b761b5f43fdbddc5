package shop

import dev.lifecycle.bus.LifecycleBus
import dev.lifecycle.internal.Baggage
import dev.lifecycle.spring.BotRunner
import dev.lifecycle.spring.LifecycleHandler
import dev.lifecycle.spring.OnCommand
import dev.lifecycle.test.Conversation
import dev.lifecycle.test.LifecycleTest
import dev.lifecycle.test.RecordedHooks
import dev.lifecycle.test.TestKit
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CopyOnWriteArrayList
import java.util.concurrent.TimeUnit
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOf
import org.aopalliance.intercept.MethodInterceptor
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.springframework.aop.framework.ProxyFactory
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.boot.SpringBootConfiguration
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import org.springframework.boot.test.context.SpringBootTest
import org.springframework.context.ApplicationEventPublisher
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Import

private val heard = CopyOnWriteArrayList<Any>()
private val runnerEnded = CompletableFuture<String>()

data class Step(val order: Int, val pause: Long)

data class Shipped(val parcel: Int)

@JvmInline
value class Cents(val value: Int) {
    init {
        require(value >= 0) { "negative" }
    }
}

@JvmInline
value class Coupon(val code: String)

class Orders {
    @LifecycleHandler(key = "#step.order", condition = "#step.order > 0")
    suspend fun step(step: Step) {
        delay(step.pause)
        heard.add(step)
    }

    @LifecycleHandler("price.suspend")
    suspend fun discount(price: Cents, event: String): Cents {
        delay(1)
        heard.add(event)
        return Cents(price.value / 2)
    }

    @LifecycleHandler("price.plain")
    fun tax(price: Cents) = Cents(price.value + 1)

    @LifecycleHandler("price.deferred")
    fun later(price: Int): Deferred<Int> = CompletableDeferred(price + 2)

    @LifecycleHandler(condition = "#coupon.code != 'void'")
    internal fun redeem(coupon: Coupon) {
        require(coupon.code != "stolen") { "refused" }
        heard.add(coupon)
    }

    @LifecycleHandler
    fun ship(parcels: IntRange): Flow<Shipped> = flow { parcels.forEach { emit(Shipped(it)) } }

    @LifecycleHandler("fail")
    private suspend fun fail() {
        delay(1)
        throw SecurityException()
    }
}

class Carrying {
    @LifecycleHandler("carry.suspend")
    suspend fun suspending() {
        delay(1)
        heard.add(Baggage.current())
    }

    @LifecycleHandler("carry.flow")
    fun flowing(): Flow<String> = flow {
        delay(1)
        heard.add(Baggage.current())
    }
}

open class Advised {
    @LifecycleHandler("advised")
    open suspend fun on(text: String) {
        delay(1)
        heard.add(text)
    }

    @LifecycleHandler("advised.coupon")
    open fun onCoupon(coupon: Coupon) {
        heard.add(coupon)
    }
}

class Commands {
    @OnCommand
    suspend fun greet(name: String = "stranger"): String {
        delay(1)
        return "Hello, $name"
    }

    @OnCommand
    suspend fun note(text: String?) {
        delay(1)
        heard.add(text ?: "nothing")
    }

    @OnCommand
    fun story(): Flow<String> = flowOf("Once ", "upon a time")

    @OnCommand
    suspend fun poem(): Flow<String> = flowOf("Roses ", "are red")

    @OnCommand
    fun pay(price: Cents, times: Int = 1) = "Paid ${price.value * times}"

    @BotRunner
    suspend fun warmUp() {
        delay(1)
        runnerEnded.complete("warm")
    }
}

@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(Orders::class, Carrying::class, Commands::class)
class ShopApplication {
    @Bean
    fun advised(): Advised {
        val proxies = ProxyFactory(Advised())
        proxies.addAdvice(MethodInterceptor { call -> heard.add("advice").let { call.proceed() } })
        return proxies.proxy as Advised
    }
}

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
@LifecycleTest
class KotlinHandlerTests(@param:Autowired val bus: LifecycleBus, @param:Autowired val events: ApplicationEventPublisher) {

    @BeforeEach
    fun forget() = heard.clear()

    @Test
    fun aSuspendingHandlerHoldsItsKeyUntilItEnds(kit: TestKit) {
        listOf(Step(1, 50), Step(0, 0), Step(1, 0)).forEach(bus::publishAsync)
        kit.awaitIdle()

        assertThat(heard).containsExactly(Step(1, 50), Step(1, 0))
    }

    @Test
    fun resultsReplaceThePayload() {
        assertThat(bus.emit("price.suspend", Cents(100)).get()).isEqualTo(Cents(50))
        assertThat(bus.emitSync("price.plain", Cents(100))).isEqualTo(Cents(101))
        assertThat(bus.emit("price.deferred", 100).get()).isEqualTo(102)
        assertThat(heard).containsExactly("price.suspend")
    }

    @Test
    fun aValueClassIsHeardAsItselfAndNotAsItsUnderlyingType() {
        listOf(Coupon("tea"), Coupon("void"), "cake").forEach { events.publishEvent(it) }

        assertThat(heard).containsExactly(Coupon("tea"))
        assertThatThrownBy { bus.publish(Coupon("stolen")) }.hasMessage("refused")
    }

    @Test
    fun eachElementOfAFlowIsPublished(hooks: RecordedHooks, kit: TestKit) {
        bus.publish(1..2)
        kit.awaitIdle()

        assertThat(hooks.all(Shipped::class.java)).containsExactly(Shipped(1), Shipped(2))
    }

    @Test
    fun aFailureAfterASuspensionIsReported(kit: TestKit) {
        bus.fire("fail", 1)

        assertThat(kit.expectFailure(SecurityException::class.java).event).isEqualTo("fail")
    }

    @Test
    fun baggageOutlastsASuspensionAndStaysWithItsCall() {
        val baggage = mapOf("chat" to "1")
        val names = listOf("carry.suspend", "carry.flow")

        names.forEach { Baggage.run(baggage) { bus.emit(it, 1).get() } }
        bus.emit("carry.suspend", 1).get()

        assertThat(heard).containsExactly(baggage, baggage, emptyMap<String, String>())
    }

    @Test
    fun callsGoThroughTheProxy() {
        bus.emit("advised", "text").get()
        bus.emitSync("advised.coupon", Coupon("tea"))

        assertThat(heard).containsExactly("advice", "text", "advice", Coupon("tea"))
    }

    @Test
    fun commandsSuspendAndTakeDefaultsAndValueClasses(ann: Conversation) {
        ann.send("/greet Ann").expectReply("Hello, Ann")
        ann.send("/greet").expectReply("Hello, stranger")
        ann.send("/pay 5").expectReply("Paid 5")
        ann.send("/pay 5 3").expectReply("Paid 15")
        ann.send("/note").expectNoReply()

        assertThat(heard).containsExactly("nothing")
    }

    @Test
    fun aFlowIsStreamed(ann: Conversation) {
        ann.send("/story").expectReply("Once upon a time")
        ann.send("/poem").expectReply("Roses are red")
    }

    @Test
    fun aRunnerSuspends() {
        assertThat(runnerEnded.get(30, TimeUnit.SECONDS)).isEqualTo("warm")
    }
}
