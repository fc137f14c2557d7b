/** One Spring Boot application on PostgreSQL, under Seawall and under Spring's Redis cache. */
@NullMarked
package io.seawall.benchmarks.harm;

import org.jspecify.annotations.NullMarked;
