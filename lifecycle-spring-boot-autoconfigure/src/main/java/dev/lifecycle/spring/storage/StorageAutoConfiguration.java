package dev.lifecycle.spring.storage;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.database.internal.AutomaticDatabase;
import dev.lifecycle.database.internal.Database;
import dev.lifecycle.database.internal.PostgresDatabase;
import dev.lifecycle.queue.internal.store.JdbcQueueStorage;
import dev.lifecycle.queue.internal.store.MemoryQueueStorage;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.storage.internal.JdbcStorage;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.cloud.CloudPlatform;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** The storage of the bot and of durable events, which they share. It touches nothing until one of them needs it. */
@AutoConfiguration
@EnableConfigurationProperties(StorageProperties.class)
public final class StorageAutoConfiguration {

    private static final String BOT_STORAGE = "dev.lifecycle.bot.store.Storage";

    private static final Set<CloudPlatform> WITHOUT_LASTING_FILES = EnumSet.of(
            CloudPlatform.KUBERNETES, CloudPlatform.HEROKU, CloudPlatform.CLOUD_FOUNDRY, CloudPlatform.AWS_ECS);

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = BOT_STORAGE)
    static class WithBot {

        @Bean
        @Lazy
        @ConditionalOnMissingBean
        Storage lifecycleStorage(
                StorageProperties properties, ObjectProvider<DataSource> dataSources, Environment environment) {
            if (properties.backend() == StorageProperties.Backend.MEMORY) {
                return Storages.memory();
            }
            Database database = database(properties, dataSources, environment, () -> {});
            BypassedPostgres.warn(database, environment);
            return new JdbcStorage(database);
        }

        @Bean(destroyMethod = "")
        @Lazy
        @ConditionalOnMissingBean
        QueueStorage lifecycleQueueStorage(Storage storage, Environment environment) {
            if (storage instanceof JdbcStorage jdbc) {
                BypassedPostgres.refuse(jdbc.database(), environment);
            }
            return storage.queues();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingClass(BOT_STORAGE)
    static class WithoutBot {

        @Bean
        @Lazy
        @ConditionalOnMissingBean
        QueueStorage lifecycleQueueStorage(
                StorageProperties properties, ObjectProvider<DataSource> dataSources, Environment environment) {
            if (properties.backend() == StorageProperties.Backend.MEMORY) {
                return new MemoryQueueStorage();
            }
            Database database = database(properties, dataSources, environment, () -> refuseFile(properties));
            BypassedPostgres.refuse(database, environment);
            return new JdbcQueueStorage(database);
        }

        /** A file cannot share the application's transactions, so without a bot it is used only when asked for. */
        private static void refuseFile(StorageProperties properties) {
            if (properties.backend() != StorageProperties.Backend.SQLITE) {
                throw new SetupException(
                        "Durable handlers and the scheduler need a storage that survives a restart, but the "
                                + "application has no single PostgreSQL DataSource.",
                        "Add spring-boot-starter-jdbc and PostgreSQL's driver, and set spring.datasource.url. "
                                + "Or add org.xerial:sqlite-jdbc and set "
                                + "lifecycle.storage.backend=sqlite.");
            }
        }
    }

    private static Database database(
            StorageProperties properties,
            ObjectProvider<DataSource> dataSources,
            Environment environment,
            Runnable beforeUsingFile) {
        StorageProperties.Backend backend = properties.backend();
        DataSource dataSource = backend == StorageProperties.Backend.SQLITE ? null : dataSources.getIfUnique();
        if (backend == StorageProperties.Backend.DATASOURCE) {
            if (dataSource == null) {
                throw new SetupException(
                        "lifecycle.storage.backend is datasource, but the application has no DataSource, or several.",
                        "Add spring-boot-starter-jdbc and set spring.datasource.url to a PostgreSQL database, "
                                + "or mark one DataSource as @Primary.");
            }
            return new PostgresDatabase(dataSource, properties.toOptions());
        }
        String directory =
                Objects.requireNonNullElse(properties.directory(), "").strip();
        boolean wouldVanish = directory.isEmpty()
                && WITHOUT_LASTING_FILES.stream().anyMatch(platform -> platform.isActive(environment));
        Path path = Path.of(directory.isEmpty() ? ".lifecycle" : directory);
        return new AutomaticDatabase(path, dataSource, properties.toOptions(), () -> {
            beforeUsingFile.run();
            if (dataSource == null && backend != StorageProperties.Backend.SQLITE) {
                BypassedPostgres.warnOfMissingDataSource(environment);
            }
            if (wouldVanish) {
                throw new SetupException(
                        "On this platform the storage would be a file in the container, and vanish at the next deploy.",
                        "Set lifecycle.storage.directory to a persistent volume, or give the application a PostgreSQL "
                                + "DataSource, or set lifecycle.storage.backend=memory.");
            }
        });
    }
}
