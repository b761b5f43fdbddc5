package dev.lifecycle.kafka.internal;

/** The cluster's defaults and limits. They are compile-time constants, so that Spring's properties can name them. */
public final class ClusterDefaults {

    public static final String TOPIC_PREFIX = "lifecycle";
    public static final int PARTITIONS = 12;

    /** Each partition takes a thread on the node that has it. */
    public static final int MAX_PARTITIONS = 512;

    private ClusterDefaults() {}
}
