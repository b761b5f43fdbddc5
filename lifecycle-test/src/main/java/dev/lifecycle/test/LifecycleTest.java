package dev.lifecycle.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives test methods, and those before and after each, parameters of the types {@link Conversation} (each a new user),
 * {@link RecordedHooks}, {@link TestKit} and {@link FakeTelegram}.
 *
 * <p>On a Spring test it points every Telegram account of the configuration at a fake of its own, with a fake token,
 * polling, no proxy and by default no pacing, and gives the bot a temporary storage. Each test begins with no recorded calls, hooks
 * or scenes, so tests that share a context must not run at the same time. Each other platform that the application uses gets its {@link
 * ChatDriver}; see {@link TestKit#newUser(String)}.
 *
 * <p>A handler on the bus that fails also fails the test, unless it is {@linkplain TestKit#expectFailure expected}. The bus
 * has a clock that the test can {@linkplain TestKit#advance move}.
 *
 * <p>Without Spring each test gets a {@linkplain TestKit#start() new kit}.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ExtendWith(KitExtension.class)
public @interface LifecycleTest {

    /** Whether a Spring application gets a Telegram account. If not, all its tokens are blanked. */
    boolean telegram() default true;

    /** Whether a Spring application keeps to Telegram's limits on messages, as it does in production. */
    boolean pacing() default false;

    /** Whether the fakes are in {@linkplain FakeTelegram#setPrivacyMode privacy mode}, as a new bot on Telegram is. */
    boolean privacyMode() default false;
}
