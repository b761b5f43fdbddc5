package dev.lifecycle.spring.cluster;

import dev.lifecycle.kafka.internal.ClusterDefaults;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of a bot that runs on several nodes. Those of the broker are under spring.kafka.
 *
 * @param enabled Whether updates pass through Kafka and are shared among the nodes. Needs spring-boot-starter-kafka
 *     and the datasource storage.
 * @param topicPrefix What the name of each account's topic and consumer group begins with. The platform and the
 *     account's id follow, as in lifecycle.telegram.123456.
 * @param partitions How many partitions a new topic gets, which is the most nodes that can share an account's work.
 */
@ConfigurationProperties("lifecycle.cluster")
public record ClusterProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue(ClusterDefaults.TOPIC_PREFIX) String topicPrefix,
        @DefaultValue("" + ClusterDefaults.PARTITIONS) int partitions) {}
