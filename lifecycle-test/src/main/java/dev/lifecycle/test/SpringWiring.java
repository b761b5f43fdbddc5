package dev.lifecycle.test;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.junit.jupiter.SpringExtension;
import org.springframework.util.ClassUtils;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.StringUtils;

/** One application context's fakes and throwaway storage, and the properties that lead to them. */
final class SpringWiring {

    private static final String NAME = "lifecycleTest";
    private static final String TELEGRAM = "lifecycle.telegram";

    private final Map<String, FakeTelegram> accounts = new ConcurrentHashMap<>();
    private final ConfigurableApplicationContext context;
    private final boolean telegram;
    private final Path directory;

    SpringWiring(ConfigurableApplicationContext context, boolean telegram) {
        this.context = context;
        this.telegram = telegram;
        try {
            this.directory = Files.createTempDirectory("lifecycle-test");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Clears what the last test has left in the context, and gives the next one's kit. */
    static TestKit kitFor(ExtensionContext test) {
        ApplicationContext context = SpringExtension.getApplicationContext(test);
        SpringWiring wiring = context.getBean(NAME, SpringWiring.class);
        wiring.accounts.values().forEach(FakeTelegram::reset);
        List<Bot> bots = context.getBeanProvider(Bot.class).stream().toList();
        if (!bots.isEmpty()) {
            clearSessions(context);
        }
        return new TestKit(wiring.accounts, bots, context.getBean(LifecycleBus.class), false);
    }

    void install() {
        var beans = context.getBeanFactory();
        beans.registerSingleton(NAME, this);
        // Registered first, so it is destroyed after the bot.
        ((DefaultSingletonBeanRegistry) beans).registerDisposableBean(NAME, () -> {
            accounts.values().forEach(FakeTelegram::close);
            FileSystemUtils.deleteRecursively(directory);
        });
        overrideProperties();
        // Again before any bean exists, for what @PropertySource and @DynamicPropertySource add meanwhile.
        context.addBeanFactoryPostProcessor(factory -> overrideProperties());
    }

    private void overrideProperties() {
        var sources = context.getEnvironment().getPropertySources();
        sources.remove(NAME);
        Map<String, Object> properties = new LinkedHashMap<>();
        // In memory a batch is confirmed only when it is finished, so nothing could cancel a running handler.
        boolean sqlite = ClassUtils.isPresent("org.sqlite.JDBC", context.getClassLoader());
        properties.put("lifecycle.storage.backend", sqlite ? "sqlite" : "memory");
        properties.put("lifecycle.storage.directory", directory.toString());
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
        sources.addFirst(new MapPropertySource(NAME, properties));
    }

    private void redirect(String account, String prefix, Map<String, Object> properties) {
        if (!telegram) {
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
        properties.put(prefix + ".token", fake.token());
        properties.put(prefix + ".api-url", fake.apiUrl().toString());
        properties.put(prefix + ".proxy", "");
        properties.put(prefix + ".webhook.url", "");
        properties.put(prefix + ".rate-limit.enabled", false);
    }

    private static void clearSessions(ApplicationContext context) {
        Storage storage = context.getBean(Storage.class);
        context.getBeanProvider(Adapter.class)
                .forEach(adapter -> storage.values(Inbox.accountOf(adapter)).clearSessions());
    }

    record Account(@Nullable String token) {}
}
