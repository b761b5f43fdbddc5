package dev.lifecycle.spring.cluster;

import dev.lifecycle.kafka.KafkaCluster;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** The health indicator {@code botCluster}. */
@AutoConfiguration(after = ClusterAutoConfiguration.class)
@ConditionalOnClass({HealthIndicator.class, KafkaCluster.class})
@ConditionalOnBean(KafkaCluster.class)
@ConditionalOnEnabledHealthIndicator("bot-cluster")
public final class ClusterHealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "botClusterHealthIndicator")
    ClusterHealthIndicator botClusterHealthIndicator(KafkaCluster cluster) {
        return new ClusterHealthIndicator(cluster);
    }
}
