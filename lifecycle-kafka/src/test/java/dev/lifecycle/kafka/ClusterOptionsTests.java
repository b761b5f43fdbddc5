package dev.lifecycle.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterOptionsTests {

    @Test
    void aClusterWithNoBrokerIsRefused() {
        for (ClusterOptions options :
                new ClusterOptions[] {new ClusterOptions(), new ClusterOptions().bootstrapServers(" ")}) {
            assertThatThrownBy(() -> KafkaCluster.create(options))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("no Kafka broker");
        }
    }

    @Test
    void thePropertiesOfOneClientWinOverThoseOfAllInAnyOrder() {
        var options = new ClusterOptions()
                .producerProperties(Map.of("request.timeout.ms", 1))
                .clientProperties(Map.of("request.timeout.ms", 2));

        assertThat(options.producerProperties()).containsEntry("request.timeout.ms", 1);
        assertThat(options.consumerProperties()).containsEntry("request.timeout.ms", 2);
        assertThat(options.adminProperties()).containsEntry("request.timeout.ms", 2);
    }
}
