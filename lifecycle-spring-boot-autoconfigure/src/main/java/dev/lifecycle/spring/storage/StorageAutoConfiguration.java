package dev.lifecycle.spring.storage;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.storage.Storages;
import java.nio.file.Path;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.cloud.CloudPlatform;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** The bot's storage. It touches nothing until a bot needs it. */
@AutoConfiguration
@ConditionalOnClass(Storage.class)
@EnableConfigurationProperties(StorageProperties.class)
public final class StorageAutoConfiguration {

    @Bean
    @Lazy
    @ConditionalOnMissingBean
    Storage lifecycleStorage(
            StorageProperties properties, ObjectProvider<DataSource> dataSources, Environment environment) {
        StorageProperties.Backend backend = properties.backend();
        if (backend == StorageProperties.Backend.MEMORY) {
            return Storages.memory();
        }
        DataSource dataSource = backend == StorageProperties.Backend.SQLITE ? null : dataSources.getIfUnique();
        if (backend == StorageProperties.Backend.DATASOURCE) {
            if (dataSource == null) {
                throw new SetupException(
                        "lifecycle.storage.backend is datasource, but the application has no DataSource, or several.",
                        "Set spring.datasource.url to a PostgreSQL database, or mark one DataSource as @Primary.");
            }
            return Storages.postgres(dataSource, properties.toOptions());
        }
        String directory =
                Objects.requireNonNullElse(properties.directory(), "").strip();
        boolean wouldVanish = directory.isEmpty() && CloudPlatform.KUBERNETES.isActive(environment);
        Path path = Path.of(directory.isEmpty() ? ".lifecycle" : directory);
        return Storages.automatic(path, dataSource, properties.toOptions(), () -> {
            if (wouldVanish) {
                throw new SetupException(
                        "On Kubernetes the bot's inbox would be a file in the container, and vanish with the pod.",
                        "Set lifecycle.storage.directory to a persistent volume, or give the application a PostgreSQL "
                                + "DataSource, or set lifecycle.storage.backend=memory.");
            }
        });
    }
}
