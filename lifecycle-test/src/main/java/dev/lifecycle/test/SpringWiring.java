package dev.lifecycle.test;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.time.AdjustableClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.bean.override.BeanOverrideTestExecutionListener;
import org.springframework.test.context.junit.jupiter.SpringExtension;
import org.springframework.test.context.support.DependencyInjectionTestExecutionListener;
import org.springframework.util.ClassUtils;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.PlaceholderResolutionException;
import org.springframework.util.StringUtils;

/** One application context's fakes and throwaway storage, and the properties that lead to them. */
final class SpringWiring {

    private static final String NAME = "lifecycleTest";
    private static final String TELEGRAM = "lifecycle.telegram";

    /** The wiring whose context this thread is replacing. */
    private static final ThreadLocal<SpringWiring> RESTARTING = new ThreadLocal<>();

    /** What {@link LifecycleTest} says. */
    record Settings(boolean telegram, boolean pacing, boolean privacyMode) {}

    private final Map<String, FakeTelegram> accounts;

    /** By the class of their factory. */
    private final Map<String, ChatDriver> drivers;

    private final ConfigurableApplicationContext context;
    private final Settings settings;
    private final Path directory;
    private final AdjustableClock clock;
    private volatile @Nullable TestContext runningTest;
    private volatile boolean handingOver;

    SpringWiring(ConfigurableApplicationContext context, Settings settings) {
        SpringWiring before = RESTARTING.get();
        this.context = context;
        this.settings = settings;
        this.clock = before == null ? new AdjustableClock() : before.clock;
        this.accounts = before == null ? new ConcurrentHashMap<>() : before.accounts;
        this.drivers = before == null ? new ConcurrentSkipListMap<>() : before.drivers;
        try {
            this.directory = before == null ? Files.createTempDirectory("lifecycle-test") : before.directory;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Clears what the last test has left in the context, and gives the next one's kit. */
    static TestKit kitFor(ExtensionContext test) {
        ApplicationContext context = SpringExtension.getApplicationContext(test);
        SpringWiring wiring = context.getBean(NAME, SpringWiring.class);
        wiring.accounts.values().forEach(FakeTelegram::reset);
        for (ChatDriver driver : wiring.drivers.values()) {
            driver.reset();
            driver.chats().clear();
        }
        wiring.connectDrivers();
        if (!wiring.application().bots().isEmpty()) {
            Bots.clearSessions(context);
        }
        var current = new AtomicReference<>(wiring);
        return new TestKit(wiring.accounts, wiring.drivers.values(), wiring.application(), () -> {
            SpringWiring next = requireNonNull(current.get()).restart();
            current.set(next);
            next.connectDrivers();
            return next.application();
        });
    }

    void runs(TestContext test) {
        runningTest = test;
    }

    private TestKit.Application application() {
        return new TestKit.Application(hasBotClasses() ? Bots.of(context) : List.of(), realBus());
    }

    private void connectDrivers() {
        for (ChatDriver driver : drivers.values()) {
            driver.connect(this::property, Bots.adaptersOf(context));
        }
    }

    /** A token is often a placeholder for a variable that tests do not have. It still says that the platform is used. */
    private @Nullable String property(String name) {
        try {
            return context.getEnvironment().getProperty(name);
        } catch (PlaceholderResolutionException unset) {
            return "${" + name + "}";
        }
    }

    private void startDrivers() {
        for (ChatDriverFactory factory : ServiceLoader.load(ChatDriverFactory.class, context.getClassLoader())) {
            drivers.computeIfAbsent(
                    factory.getClass().getName(),
                    name -> factory.start(this::property).orElse(null));
        }
    }

    private boolean hasBotClasses() {
        return ClassUtils.isPresent("dev.lifecycle.bot.Bot", context.getClassLoader());
    }

    /** Where the test has mocked the bus, the starter has made a real one for the handlers. */
    private LifecycleBus realBus() {
        return Stream.concat(
                        Stream.of(context.getBean(LifecycleBus.class)),
                        context.getBeansOfType(LifecycleBus.class).values().stream())
                .filter(bus -> !BusEngine.isMock(bus))
                .findFirst()
                .orElseThrow();
    }

    /** Replaces the context in Spring's cache, and gives the new one's wiring, which has these fakes and this storage. */
    private SpringWiring restart() {
        TestContext test = runningTest;
        if (test == null) {
            throw new IllegalStateException(
                    "A restart needs Spring's default listeners: give @TestExecutionListeners the mode MERGE_WITH_DEFAULTS");
        }
        handingOver = true;
        RESTARTING.set(this);
        try {
            test.markApplicationContextDirty(DirtiesContext.HierarchyMode.CURRENT_LEVEL);
            SpringWiring next = test.getApplicationContext().getBean(NAME, SpringWiring.class);
            next.runs(test);
            new DependencyInjectionTestExecutionListener().prepareTestInstance(test);
            new BeanOverrideTestExecutionListener().prepareTestInstance(test);
            return next;
        } catch (Exception failure) {
            throw new IllegalStateException("The application could not be started again", failure);
        } finally {
            RESTARTING.remove();
        }
    }

    void install() {
        var beans = context.getBeanFactory();
        beans.registerSingleton(NAME, this);
        // Registered first, so it is destroyed after the bot.
        ((DefaultSingletonBeanRegistry) beans).registerDisposableBean(NAME, () -> {
            if (!handingOver) {
                accounts.values().forEach(FakeTelegram::close);
                drivers.values().forEach(ChatDriver::close);
                FileSystemUtils.deleteRecursively(directory);
            }
        });
        overrideProperties();
        // Again before any bean exists, for what @PropertySource and @DynamicPropertySource add meanwhile.
        context.addBeanFactoryPostProcessor(factory -> overrideProperties());
        // A fallback gives way to a clock of the application's or of the test's own.
        var definition = new RootBeanDefinition(AdjustableClock.class, () -> clock);
        definition.setFallback(true);
        ((BeanDefinitionRegistry) beans).registerBeanDefinition(NAME + "Clock", definition);
    }

    private void overrideProperties() {
        var sources = context.getEnvironment().getPropertySources();
        sources.remove(NAME);
        Map<String, Object> properties = new LinkedHashMap<>();
        // In memory a batch is confirmed only when it is finished, so nothing could cancel a running handler.
        boolean sqlite = ClassUtils.isPresent("org.sqlite.JDBC", context.getClassLoader());
        properties.put("lifecycle.storage.backend", sqlite ? "sqlite" : "memory");
        properties.put("lifecycle.storage.directory", directory.toString());
        properties.put("lifecycle.events.allow-memory", true);
        properties.put("lifecycle.cluster.enabled", false);
        redirect(TestKit.FIRST_ACCOUNT, TELEGRAM, properties);
        Binder.get(context.getEnvironment())
                .bind(TELEGRAM + ".bots", Bindable.mapOf(String.class, Account.class))
                .orElse(Map.of())
                .forEach((name, account) -> {
                    if (StringUtils.hasText(account.token())) {
                        String key = name.matches("[\\w-]+") ? "." + name : "[" + name + "]";
                        redirect(name, TELEGRAM + ".bots" + key, properties);
                    }
                });
        if (hasBotClasses()) {
            properties.put("lifecycle.slack.rate-limit.enabled", settings.pacing());
            startDrivers();
            drivers.values().forEach(driver -> properties.putAll(driver.properties()));
        }
        sources.addFirst(new MapPropertySource(NAME, properties));
    }

    private void redirect(String account, String prefix, Map<String, Object> properties) {
        if (!settings.telegram() || !hasBotClasses()) {
            properties.put(prefix + ".token", "");
            return;
        }
        if (!accounts.containsKey(account)) {
            int count = accounts.size();
            accounts.put(
                    account,
                    count == 0 ? FakeTelegram.start() : FakeTelegram.start(123456L + count, "test" + count + "_bot"));
        }
        FakeTelegram fake = requireNonNull(accounts.get(account));
        fake.setPrivacyMode(settings.privacyMode());
        properties.put(prefix + ".token", fake.token());
        properties.put(prefix + ".api-url", fake.apiUrl().toString());
        properties.put(prefix + ".proxy", "");
        properties.put(prefix + ".webhook.url", "");
        properties.put(prefix + ".rate-limit.enabled", settings.pacing());
    }

    /** Apart, because an application with only the bus has none of these classes. */
    private static final class Bots {

        static List<Bot> of(ApplicationContext context) {
            return context.getBeanProvider(Bot.class).stream().toList();
        }

        static List<Adapter> adaptersOf(ApplicationContext context) {
            return context.getBeanProvider(Adapter.class).orderedStream().toList();
        }

        static void clearSessions(ApplicationContext context) {
            Storage storage = context.getBean(Storage.class);
            context.getBeanProvider(Adapter.class)
                    .forEach(adapter -> storage.values(Inbox.accountOf(adapter)).clearSessions());
        }
    }

    record Account(@Nullable String token) {}
}
