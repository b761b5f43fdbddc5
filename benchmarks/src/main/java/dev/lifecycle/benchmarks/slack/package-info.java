/** The cost of an update on Slack. */
@NullMarked
package dev.lifecycle.benchmarks.slack;

import org.jspecify.annotations.NullMarked;
