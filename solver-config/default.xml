<?xml version="1.0" encoding="UTF-8"?>
<!-- Reaches the bound on most fleets within seconds.
     Berth runs this once for each round of its search; docs/placement.md explains the properties. -->
<solver xmlns="https://timefold.ai/xsd/solver">
  <environmentMode>NO_ASSERT</environmentMode>
  <localSearch>
    <moveIteratorFactory>
      <moveIteratorFactoryClass>dev.berth.engine.search.Moves</moveIteratorFactoryClass>
      <moveIteratorFactoryCustomProperties>
        <property name="attempts" value="8000"/>
        <property name="refinements" value="2000"/>
        <property name="patience" value="8"/>
      </moveIteratorFactoryCustomProperties>
    </moveIteratorFactory>
    <acceptor>
      <lateAcceptanceSize>20</lateAcceptanceSize>
    </acceptor>
    <forager>
      <acceptedCountLimit>1</acceptedCountLimit>
    </forager>
  </localSearch>
</solver>
