package dev.lifecycle.spring.cluster;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.internal.UpdatePipeline;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.ProducerFactory;

/** The cluster, where {@code lifecycle.cluster.enabled} is set. */
@AutoConfiguration(afterName = "org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration")
@ConditionalOnBooleanProperty("lifecycle.cluster.enabled")
@EnableConfigurationProperties(ClusterProperties.class)
public final class ClusterAutoConfiguration {

    /** A node that went on alone would stand by for ever, or keep the others from working. */
    @Bean
    @ConditionalOnMissingBean
    @SuppressWarnings("DoNotCallSuggester") // Spring calls it, to fail the start.
    UpdatePipeline.Factory lifecycleClusterWithoutKafka() {
        throw new SetupException(
                "lifecycle.cluster.enabled is set, but the application has no Kafka.",
                "Add org.springframework.boot:spring-boot-starter-kafka, and set spring.kafka.bootstrap-servers.");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(KafkaAdmin.class)
    @ConditionalOnBean(KafkaAdmin.class)
    @ConditionalOnMissingBean(UpdatePipeline.Factory.class)
    static class WithKafka {

        @Bean
        Cluster lifecycleCluster(
                ClusterProperties properties,
                KafkaAdmin admin,
                ObjectProvider<ProducerFactory<?, ?>> producers,
                ObjectProvider<ConsumerFactory<?, ?>> consumers) {
            // Where the application has several factories, none is the bot's. The admin's settings reach the broker
            // too.
            Map<String, Object> common = admin.getConfigurationProperties();
            ProducerFactory<?, ?> producer = producers.getIfUnique();
            ConsumerFactory<?, ?> consumer = consumers.getIfUnique();
            return new Cluster(
                    properties,
                    new Clients(
                            common,
                            producer == null ? common : producer.getConfigurationProperties(),
                            consumer == null ? common : consumer.getConfigurationProperties()));
        }
    }
}
