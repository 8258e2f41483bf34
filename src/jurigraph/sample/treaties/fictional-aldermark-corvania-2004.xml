<?xml version="1.0"?>
<treaty>
<meta>
  <name>Aldermark - Corvania BIT (2004), fictional</name>
  <partyisocode>XAL</partyisocode>
  <partyisocode>XCO</partyisocode>
  <date_signed>2004-06-30</date_signed>
</meta>
<main>
  <preamble>
    <p>The Republic of Aldermark and the Kingdom of Corvania,</p>
    <p>Desiring to create favourable conditions for investment,</p>
    <p>Have agreed as follows:</p>
  </preamble>
  <body>
    <div type="article" num="1" title="Definitions">
      <p>For the purposes of this Agreement:</p>
      <p>(a) "investment" means every kind of asset, including:</p>
      <p>(i) movable and immovable property;</p>
      <p>(ii) shares in a company;</p>
      <p>(iii) intellectual property rights; and</p>
      <p>(iv) claims to money, including public debt.</p>
      <p>(b) "investor" means a natural person who has the nationality of a Party, or a company constituted under its laws.</p>
    </div>
    <div type="article" num="2" title="Promotion of investments">
      <p>Each Party shall endeavour to promote investments by investors of the other Party and shall admit them in accordance with its laws.</p>
    </div>
    <div type="article" num="3" title="Treatment of investments">
      <p>1. Each Party shall accord fair and equitable treatment to investments of investors of the other Party.</p>
      <p>2. Each Party shall accord to those investments treatment no less favourable than that which it accords to investments of its own investors or of investors of any third State.</p>
    </div>
    <div type="article" num="4" title="Expropriation">
      <p>1. Neither Party shall expropriate an investment except for a public purpose, under due process of law and against compensation.</p>
      <p>2. Compensation shall amount to the market value of the investment immediately before the expropriation, and shall be paid without delay.</p>
    </div>
    <div type="article" num="5" title="Transfers">
      <p>Each Party shall ensure the free transfer of returns and of the proceeds of sale in a freely convertible currency, except in the event of serious balance of payments difficulties.</p>
    </div>
    <div type="article" num="6" title="Environment">
      <p>Nothing in this Agreement prevents a Party from adopting measures that are necessary to protect the environment or public health.</p>
    </div>
    <div type="article" num="7" title="Settlement of disputes between an investor and a Contracting Party">
      <p>1. A dispute between an investor and a Party shall, if possible, be settled amicably.</p>
      <p>2. If it is not settled within three months, the investor may submit it to arbitration under the rules of the International Centre for Settlement of Investment Disputes.</p>
      <p>3. The award shall be final and binding on both parties to the dispute.</p>
    </div>
    <div type="article" num="8" title="Duration and termination">
      <p>1. This Agreement shall remain in force for 10 years.</p>
      <p>2. Thereafter either Party may terminate it by giving one year of written notice.</p>
    </div>
  </body>
</main>
</treaty>
