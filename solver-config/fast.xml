<?xml version="1.0" encoding="UTF-8"?>
<!-- Stops soon: for a quick look, or a request that must not wait.
     Berth runs this once for each round of its search; docs/placement.md explains the properties. -->
<solver xmlns="https://timefold.ai/xsd/solver">
  <environmentMode>NO_ASSERT</environmentMode>
  <localSearch>
    <moveIteratorFactory>
      <moveIteratorFactoryClass>dev.berth.engine.search.Moves</moveIteratorFactoryClass>
      <moveIteratorFactoryCustomProperties>
        <property name="attempts" value="2000"/>
        <property name="refinements" value="300"/>
        <property name="patience" value="2"/>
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
