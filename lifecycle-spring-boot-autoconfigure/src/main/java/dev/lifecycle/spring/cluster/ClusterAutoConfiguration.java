package dev.lifecycle.spring.cluster;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.kafka.ClusterOptions;
import dev.lifecycle.kafka.KafkaCluster;
import dev.lifecycle.kafka.internal.DefaultKafkaCluster;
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
@ConditionalOnClass(Bot.class)
@ConditionalOnBooleanProperty("lifecycle.cluster.enabled")
@EnableConfigurationProperties(ClusterProperties.class)
public final class ClusterAutoConfiguration {

    /** Fails the start. Without Kafka this process would stand by for ever, or take the lock and stop the nodes. */
    @Bean
    @ConditionalOnMissingBean
    @SuppressWarnings("DoNotCallSuggester") // Spring calls it, to fail the start.
    UpdatePipeline.Factory lifecycleClusterWithoutKafka() {
        throw new SetupException(
                "lifecycle.cluster.enabled is set, but the application has no Kafka.",
                "Add org.springframework.boot:spring-boot-starter-kafka beside lifecycle-spring-boot-starter, "
                        + "and set spring.kafka.bootstrap-servers.");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({KafkaAdmin.class, KafkaCluster.class})
    @ConditionalOnBean(KafkaAdmin.class)
    @ConditionalOnMissingBean(UpdatePipeline.Factory.class)
    static class WithKafka {

        @Bean
        DefaultKafkaCluster lifecycleCluster(
                ClusterProperties properties,
                KafkaAdmin admin,
                ObjectProvider<ProducerFactory<?, ?>> producers,
                ObjectProvider<ConsumerFactory<?, ?>> consumers) {
            var options =
                    new ClusterOptions().topicPrefix(properties.topicPrefix()).partitions(properties.partitions());
            // With no factory or several, the admin's properties stand in: they too reach the broker.
            Map<String, Object> fallback = admin.getConfigurationProperties();
            ProducerFactory<?, ?> producer = producers.getIfUnique();
            ConsumerFactory<?, ?> consumer = consumers.getIfUnique();
            return new DefaultKafkaCluster(options.adminProperties(fallback)
                    .producerProperties(producer == null ? fallback : producer.getConfigurationProperties())
                    .consumerProperties(consumer == null ? fallback : consumer.getConfigurationProperties()));
        }
    }
}
