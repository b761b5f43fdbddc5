package dev.lifecycle.spring.cluster;

import dev.lifecycle.kafka.ClusterStatus;
import dev.lifecycle.kafka.KafkaCluster;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Down while an account cannot write to its topic or read from it. A node that has no partition is up. */
record ClusterHealthIndicator(KafkaCluster cluster) implements HealthIndicator {

    @Override
    public Health health() {
        Health.Builder health = Health.up();
        for (ClusterStatus account : cluster.accounts()) {
            Map<String, Object> details = new LinkedHashMap<>();
            details.put("topic", account.topic());
            details.put("nodes", account.nodes());
            details.put("partitions", account.partitions());
            details.put("lag", account.lag());
            details.put("holdsLock", account.holdsLock());
            Throwable problem = account.problem();
            if (problem != null) {
                details.put("problem", problem.toString());
                health.down();
            }
            health.withDetail(account.adapter(), details);
        }
        return health.build();
    }
}
